import type { Redis } from 'ioredis';
import { OutboxError } from '../shared/errors.ts';
import { WINDOWS, type Windows } from '../shared/limits.ts';
import { type Changes, watchChanges } from './changes.ts';
import { type Access, connectForRequests, explain, unavailable, uncertain } from './connection.ts';
import { type Jobs, openJobs } from './jobs.ts';
import { replicationCheck } from './replication.ts';
import { buildScript } from './script.ts';
import type { StoreAddress } from './store-address.ts';

export const STORE_FORMAT = 1;

export interface StoreOptions {
  windows?: Partial<Windows>;
  /** Moves the store's clock, so that tests can cross a deadline. */
  clockShiftMs?: () => number;
}

export interface Reply<Result> {
  result: Result;
  /** Markers of the work that the script left owed. The caller passes them to `jobs.wake`. */
  owed: string[];
  attachment: string | null;
  /** Whether enough replicas hold the write. True when none is required. */
  replicated(): Promise<boolean>;
}

export interface Store {
  windows: Windows;
  jobs: Jobs;
  changes: Changes;
  key(name: string): string;
  /** Runs commands that change nothing of record. */
  read<Result>(commands: (redis: Redis) => Promise<Result>): Promise<Result>;
  /** Runs a script that changes nothing. */
  query<Result>(script: string, args: object): Promise<Result>;
  /** Runs `lua/<script>.lua` once. */
  evaluate<Result>(script: string, args: object, revision?: string): Promise<Reply<Result>>;
  /** The same, then adds the jobs that it left owed. */
  run<Result>(script: string, args: object, revision?: string): Promise<Result>;
  /** The same, then waits for the replicas: for whatever a caller is told has happened. */
  commit<Result>(script: string, args: object, revision?: string): Promise<Result>;
  now(): Promise<number>;
  onReconnect(listener: () => void): void;
  close(): Promise<void>;
}

type ScriptCommand = (...args: (string | number)[]) => Promise<[string, string[], string | null, string | null]>;

export async function openStore(address: StoreAddress, options: StoreOptions = {}): Promise<Store> {
  const windows = { ...WINDOWS, ...options.windows };
  const prefix = `{${address.prefix}}:`;
  const key = (name: string) => prefix + name;
  const redis = await connectForRequests(address.redis);
  const jobs = openJobs(redis, address.redis, key('jobs'), windows);
  const changes = watchChanges(address.redis, key('changes'));
  const replicated = replicationCheck(redis, key('barrier'), address.replicas);
  const scripts = redis as unknown as Record<string, ScriptCommand | undefined>;

  async function send<Result>(access: Access, commands: (redis: Redis) => Promise<Result>) {
    if (redis.status !== 'ready') throw address.outage?.() ?? unavailable('Redis is not reachable');
    try {
      return await commands(redis);
    } catch (error) {
      throw explain(error, access);
    }
  }

  async function evaluate<Result>(
    script: string,
    args: object,
    revision = '',
    access: Access = 'write',
  ): Promise<Reply<Result>> {
    const name = `ethos:${script}`;
    if (!scripts[name]) redis.defineCommand(name, { numberOfKeys: 1, lua: buildScript(script, windows) });
    const command = scripts[name] as ScriptCommand;
    const socket = redis.stream;
    const [json, owed, attachment, item] = await send(access, () =>
      command.call(redis, prefix, JSON.stringify(args), options.clockShiftMs?.() ?? 0, revision),
    );
    return {
      result: Object.assign(JSON.parse(json), item && { item: JSON.parse(item) }),
      owed,
      attachment,
      replicated: async () => !address.replicas || replicated(socket),
    };
  }

  const store: Store = {
    windows,
    jobs,
    changes,
    key,
    evaluate,
    read: (commands) => send('read', commands),
    query: async <Result>(script: string, args: object) => (await evaluate<Result>(script, args, '', 'read')).result,
    async run<Result>(script: string, args: object, revision?: string) {
      const reply = await evaluate<Result>(script, args, revision);
      jobs.wake(reply.owed);
      return reply.result;
    },
    async commit<Result>(script: string, args: object, revision?: string) {
      const reply = await evaluate<Result>(script, args, revision);
      jobs.wake(reply.owed);
      if (!(await reply.replicated())) throw uncertain('too few replicas acknowledged it');
      return reply.result;
    },
    async now() {
      const [seconds, micros] = await store.read((redis) => redis.time());
      return Number(seconds) * 1000 + Math.floor(Number(micros) / 1000) + (options.clockShiftMs?.() ?? 0);
    },
    onReconnect: (listener) => void redis.on('ready', listener),
    async close() {
      changes.close();
      await jobs.close();
      redis.disconnect();
    },
  };

  try {
    await checkFormat(store);
  } catch (error) {
    await store.close();
    throw error;
  }
  return store;
}

async function checkFormat(store: Store): Promise<void> {
  const format = await store.read((redis) => redis.get(store.key('format')));
  if (format === null) await store.read((redis) => redis.set(store.key('format'), STORE_FORMAT, 'NX'));
  else if (Number(format) > STORE_FORMAT) {
    const problem = `The store is in format ${format}, and this build reads up to ${STORE_FORMAT}.`;
    throw new OutboxError('UNAVAILABLE', `${problem} Upgrade ethos-outbox on this host. Nothing was sent or changed.`);
  }
}
