// The built gateway and the floor, each in its own process, on one durable Redis. The stand-in platforms run here with
// the load, so one clock times both ends.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startTelegram } from '../infra/stand-ins/telegram.ts';
import { apiFor } from '../queues/api.ts';
import { packagePath } from '../shared/package-path.ts';
import { openOutbox } from '../surfaces/gateway/open-outbox.ts';
import { startRedisServer } from '../test/support/redis-server.ts';
import { plainHttp } from './plain-http.ts';

export const ETHOS = packagePath('dist', 'ethos.cjs');

export type Settings = Record<string, string | number | boolean>;
export type Rig = Awaited<ReturnType<typeof setUp>>;
export interface RigOptions {
  embedded?: boolean;
  /** The gateway also takes mail. */
  smtp?: boolean;
}
type CleanUps = (() => unknown)[];

export function botSettings(at: string, fields: Settings): Settings {
  const entry = { id: at.split('.')[0], ...fields, 'bind.type': 'personality', 'bind.name': 'writer' };
  return Object.fromEntries(Object.entries(entry).map(([key, value]) => [`${at}.${key}`, value as string]));
}

export function telegramBot(apiRoot: string): Settings {
  return botSettings('telegram.bots.0', { token: '123456:bench', apiRoot });
}

function writeStateDir(stateDir: string, settings: Settings): void {
  const all = { 'delivery.pacing': false, 'limits.pendingPerPersonality': 1_000_000, ...settings };
  mkdirSync(join(stateDir, 'personalities', 'writer'), { recursive: true });
  const files = {
    'config.yaml': Object.entries(all)
      .map(([key, value]) => `${key}: ${value}\n`)
      .join(''),
    'messaging.json': '{"writer":["*"]}',
    'personalities/writer/config.yaml': 'outbound_policy.approve_before_send: true\n',
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(stateDir, name), text);
  // Files that were saved a moment ago would be treated as still changing.
  for (const name of readdirSync(stateDir, { recursive: true, encoding: 'utf8' }))
    utimesSync(join(stateDir, name), 0, 0);
}

async function stop(child: ChildProcess): Promise<void> {
  if (child.kill('SIGTERM')) await once(child, 'exit');
}

async function setUp(settings: Settings, { embedded, smtp }: RigOptions, cleanUps: CleanUps) {
  const stateDir = mkdtempSync(join(tmpdir(), 'ethos-bench-'));
  cleanUps.push(() => rmSync(stateDir, { recursive: true, force: true }));
  writeStateDir(stateDir, settings);
  const redis = embedded ? undefined : await startRedisServer();
  cleanUps.push(() => redis?.stop());
  const env = { PATH: process.env.PATH, ETHOS_STATE_DIR: stateDir, ...(redis && { REDIS_URL: redis.url }) };

  /** Its log goes to a file, as a service's would. */
  async function serve(name: string, args: string[]) {
    const log = join(stateDir, `${name}.log`);
    const child = spawn(process.execPath, args, {
      env,
      cwd: packagePath(),
      stdio: ['ignore', openSync(log, 'w'), 'inherit'],
    });
    cleanUps.push(() => stop(child));
    while (child.exitCode === null) {
      const logged = readFileSync(log, 'utf8');
      const url = /listening on (http:\/\/[\d.:]+)/.exec(logged)?.[1];
      const smtpPort = Number(/taking mail on [\d.]+:(\d+)/.exec(logged)?.[1]);
      if (url && (smtpPort || !args.includes('--smtp-port'))) return { url, smtpPort, pid: child.pid as number };
      await sleep(20);
    }
    throw new Error(`The ${name} exited with ${child.exitCode}.`);
  }

  const outbox = await openOutbox(env);
  cleanUps.push(() => outbox.close());
  const operator = apiFor(outbox, { name: 'bench', role: 'admin' });
  const keys = {
    agent: (await operator.createKey({ name: 'agent', role: 'agent', personalities: ['writer'] })).key,
    admin: (await operator.createKey({ name: 'admin', role: 'admin' })).key,
    approver: (await operator.createKey({ name: 'approver', role: 'approver' })).key,
  };
  const ports = ['--port', '0', ...(smtp ? ['--smtp-port', '0'] : [])];
  const { url, smtpPort, pid: gatewayPid } = await serve('gateway', [ETHOS, 'gateway', 'start', ...ports]);
  const [agent, approver] = [plainHttp(`${url}/api/v1`, keys.agent), plainHttp(`${url}/api/v1`, keys.approver)];
  const propose = async (draft: object) => (await agent<{ item: { id: string } }>('/messages', draft)).item.id;
  const approve = (id: string) => approver(`/approvals/${id}/decide`, { decision: 'approve', revision: 1 });

  return {
    atEnd: (cleanUp: () => unknown) => void cleanUps.push(cleanUp),
    env,
    url,
    smtpPort,
    gatewayPid,
    keys,
    outbox,
    operator,
    agent,
    approver,
    admin: plainHttp(`${url}/api/v1`, keys.admin),
    propose,
    approve,
    lifeCycle: async (draft: object) => approve(await propose(draft)),
    async startFloor() {
      const floor = plainHttp((await serve('floor', ['--import', 'tsx', packagePath('bench', 'floor.ts')])).url);
      return {
        addJob: (draft: object) => floor('/jobs', draft),
        pause: () => floor('/pause', {}),
        resume: () => floor('/resume', {}),
      };
    },
  };
}

export async function withRig<Result>(
  settings: Settings,
  use: (rig: Rig) => Promise<Result>,
  options: RigOptions = {},
): Promise<Result> {
  const cleanUps: CleanUps = [];
  try {
    return await use(await setUp(settings, options, cleanUps));
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}

export async function withTelegram<Result>(
  { latencyMs = 0, settings = {}, ...options }: RigOptions & { latencyMs?: number; settings?: Settings },
  use: (rig: Rig, telegram: Awaited<ReturnType<typeof startTelegram>>) => Promise<Result>,
): Promise<Result> {
  const telegram = await startTelegram({ rateLimits: false, latencyMs });
  try {
    return await withRig({ ...telegramBot(telegram.url), ...settings }, (rig) => use(rig, telegram), options);
  } finally {
    await telegram.close();
  }
}
