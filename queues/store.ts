import type { Redis } from 'ioredis';
import { WINDOWS, type Windows } from '../shared/limits.ts';
import { type Changes, watchChanges } from './changes.ts';
import {
  type Access,
  connectForRequests,
  explain,
  isFromReplica,
  unavailable,
  uncertain,
  writeTogether,
} from './connection.ts';
import { decodeItem } from './item-row.ts';
import { type Jobs, openJobs } from './jobs.ts';
import { replicationCheck } from './replication.ts';
import { buildScript } from './script.ts';
import { type Argument, argumentsOf, type CallReply, type Payload, sharedRuns } from './script-calls.ts';
import type { StoreAddress } from './store-address.ts';

export interface StoreOptions {
  windows?: Partial<Windows>;
  /** Moves the store's clock, so that tests can cross a deadline. */
  clockShiftMs?: () => number;
}

export interface Reply<Result> {
  result: Result;
  /** Markers of the work that the script left pending. The caller passes them to `jobs.wake`. */
  pending: string[];
  attachment: string | null;
  /** Whether enough replicas hold the write. True when none is required. */
  replicated(): Promise<boolean>;
}

export interface Store {
  windows: Windows;
  jobs: Jobs;
  changes: Changes;
  /** What every key of this outbox starts with, in any format. The format marker is right under it. */
  root: string;
  /** Where the embedded server keeps its files. */
  folder?: string | undefined;
  key(name: string): string;
  /** Runs commands that change nothing of record. */
  read<Result>(commands: (redis: Redis) => Promise<Result>): Promise<Result>;
  /** Runs a script that changes nothing. */
  query<Result>(script: string, args: object): Promise<Result>;
  /** Runs `lua/<script>.lua` once. The items that it answers with are in `items`, and the first of them in `item`. */
  evaluate<Result>(script: string, args: object, payload?: Payload): Promise<Reply<Result>>;
  /** The same, then adds the jobs that it left pending. */
  run<Result>(script: string, args: object, payload?: Payload): Promise<Result>;
  /** The same, then waits for the replicas: for whatever a caller is told has happened. */
  commit<Result>(script: string, args: object, payload?: Payload): Promise<Result>;
  now(): Promise<number>;
  onReconnect(listener: () => void): void;
  close(): Promise<void>;
}

type ScriptCommand = (...argv: Argument[]) => Promise<(CallReply | Error)[]>;

/** Connects, whatever format the store is in. `openStore` also brings it to the current one. */
export async function connectStore(address: StoreAddress, options: StoreOptions = {}): Promise<Store> {
  const windows = { ...WINDOWS, ...options.windows };
  const root = `{${address.prefix}}:`;
  // Apart from the keys of format 1, whose scripts do not check the format.
  const prefix = `${root}v2:`;
  const key = (name: string) => prefix + name;
  const redis = await connectForRequests(address.redis);
  const jobs = openJobs(redis, address.redis, key('jobs'), windows);
  const changes = watchChanges(address.redis, `${root}changes`);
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

  async function runScript(script: string, argv: Argument[], access: Access = 'write') {
    const name = `ethos:${script}`;
    if (!scripts[name]) redis.defineCommand(name, { numberOfKeys: 2, lua: buildScript(script, windows) });
    const command = scripts[name] as ScriptCommand;
    const socket = redis.stream;
    const shift = options.clockShiftMs?.() ?? 0;
    // A run has gathered its calls already, and Redis would sit idle while it waited for more reads.
    socket.uncork();
    const replies = await send(access, () => command.call(redis, prefix, root, shift, ...argv));
    // A call's error is inside the run's reply, where ioredis's `reconnectOnError` does not see it.
    if (replies.some(isFromReplica) && redis.status === 'ready') redis.disconnect(true);
    return { socket, replies };
  }
  const joinRun = sharedRuns(runScript, () => redis.commandQueue.length > 0);

  async function evaluate<Result>(
    script: string,
    args: object,
    payload?: Payload,
    access: Access = 'write',
  ): Promise<Reply<Result>> {
    const call = argumentsOf(args, payload);
    // A query may read a great deal, so it runs alone.
    const [run, place] = access === 'read' ? [runScript(script, call, access), 0] : joinRun(script, call);
    const { socket, replies } = await run;
    const reply = replies[place];
    if (!Array.isArray(reply)) throw explain(reply, access);
    const [json, pending, attachment, ...rows] = reply;
    const result = JSON.parse(json);
    if (rows.length > 0) {
      result.items = rows.map(([id, row]) => decodeItem(id, row));
      result.item = result.items[0];
    }
    return { result, pending, attachment, replicated: async () => !address.replicas || replicated(socket) };
  }

  const store: Store = {
    windows,
    jobs,
    changes,
    root,
    folder: address.folder,
    key,
    evaluate,
    read(commands) {
      writeTogether(redis);
      return send('read', commands);
    },
    query: async <Result>(script: string, args: object) =>
      (await evaluate<Result>(script, args, undefined, 'read')).result,
    async run<Result>(script: string, args: object, payload?: Payload) {
      const reply = await evaluate<Result>(script, args, payload);
      jobs.wake(reply.pending);
      return reply.result;
    },
    async commit<Result>(script: string, args: object, payload?: Payload) {
      const reply = await evaluate<Result>(script, args, payload);
      jobs.wake(reply.pending);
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
  return store;
}
