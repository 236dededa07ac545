// One outbox for one test: a state directory, a prefix on the run's Redis, stand-ins for Telegram and Slack, and
// gateways in this process. All of it is taken down when the test ends.
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { pino } from 'pino';
import { expect, inject, onTestFinished, vi } from 'vitest';
import { startSlack } from '../../infra/stand-ins/slack.ts';
import { startTelegram } from '../../infra/stand-ins/telegram.ts';
import { apiFor } from '../../queues/api.ts';
import { startGateway } from '../../surfaces/gateway/gateway.ts';
import { openOutbox } from '../../surfaces/gateway/open-outbox.ts';
import { ALL_ROLES } from '../../surfaces/gateway/roles.ts';
import { runEthos, spawnEthos } from './run-ethos.ts';
import { removeFolder } from './scratch-folder.ts';

export const CHAT = '-1001234567890';
export const SLACK_CHANNEL = 'C0123ABC';
export const TELEGRAM_TOKEN = '123456:test-token';
const SLACK_TOKEN = 'xoxb-test-token';
export const GATED = 'outbound_policy.approve_before_send: true\n';
export const UNGATED = 'outbound_policy.approve_before_send: false\n';

/** Only the waits are shortened. Deadlines keep their real length, and a test crosses one with `shift`. */
const QUICK = {
  heartbeatMs: 250,
  reconcileMs: 100,
  rewakeMs: 500,
  firstBackoffMs: 20,
  longestBackoffMs: 200,
  configSettleMs: 0,
  // Titles are fetched only where a test asks, so that the others can count a stand-in's requests.
  lookUpMs: 3_600_000,
};

/**
 * How long a test waits for one thing. Only a failing test uses it up, so it allows for a very slow machine.
 * It is under the 30 s of a platform call or a long poll, so that waiting one of those out does not pass.
 */
export const PATIENCE_MS = 25_000;

export function eventually(check, timeout = PATIENCE_MS) {
  return vi.waitFor(check, { timeout, interval: 15 });
}

function settingsText(settings) {
  const lines = Object.entries(settings).filter(([, value]) => value !== undefined);
  return lines.map(([key, value]) => `${key}: ${value}\n`).join('');
}

/** A bot's config lines, such as `bot('telegram.bots.1', 'other', 'writer', { token })`. */
export function bot(at, id, personality, fields) {
  const entry = { id, ...fields, 'bind.type': 'personality', 'bind.name': personality };
  return Object.fromEntries(Object.entries(entry).map(([key, value]) => [`${at}.${key}`, value]));
}

/**
 * By default `writer` is gated, may post anywhere, and has the bots `tg` and `sl`; pacing is off; and a gateway runs
 * every role. `settings` (an object, or a function of the stand-ins) and `files` add to that or replace it, and
 * `roles: []` starts no gateway.
 */
export async function startWorld(options = {}) {
  const cleanUps = [];
  onTestFinished(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });
  const standIn = { rateLimits: false, ...options.standIns };
  const telegram = options.telegram ?? (await startTelegram(standIn));
  const slack = options.slack ?? (await startSlack(standIn));
  const prefix = `test-${randomBytes(6).toString('hex')}`;
  const logs = [];
  const log = pino({ level: 'debug' }, { write: (line) => logs.push(line) });
  let shiftMs = 0;

  const settings = {
    ...bot('telegram.bots.0', 'tg', 'writer', { token: TELEGRAM_TOKEN, apiRoot: telegram.url }),
    ...bot('slack.apps.0', 'sl', 'writer', { botToken: SLACK_TOKEN, apiUrl: slack.url }),
    'delivery.pacing': false,
    ...(typeof options.settings === 'function' ? options.settings({ telegram, slack }) : options.settings),
  };
  const files = { 'messaging.json': '{"writer":["*"]}', 'personalities/writer/config.yaml': GATED, ...options.files };

  /** Another host on the same store, with a state directory of its own. */
  async function addHost(own = {}) {
    const stateDir = mkdtempSync(join(tmpdir(), 'ethos-test-'));
    cleanUps.push(() => removeFolder(stateDir));
    const put = (file, text) => {
      const path = join(stateDir, file);
      mkdirSync(dirname(path), { recursive: true });
      if (text === undefined) rmSync(path, { recursive: true, force: true });
      else writeFileSync(path, text);
      // Backdated, so that a command which a test starts does not take the file for one that is still being saved.
      for (let at = text === undefined ? dirname(path) : path; at.startsWith(stateDir); at = dirname(at)) {
        utimesSync(at, 1, 1);
      }
    };
    const current = { ...settings, ...own.settings };
    for (const entry of Object.entries({ 'config.yaml': settingsText(current), ...files, ...own.files })) put(...entry);

    const env = {
      ETHOS_STATE_DIR: stateDir,
      REDIS_URL: options.redisUrl ?? inject('redisUrl'),
      REDIS_PREFIX: prefix,
      ...options.env,
    };
    const outbox = await openOutbox(env, { windows: { ...QUICK, ...options.windows }, clockShiftMs: () => shiftMs });
    cleanUps.push(() => outbox.close());
    // Opening the store has made the folder outbox/.
    utimesSync(stateDir, 1, 1);

    const host = {
      stateDir,
      env,
      outbox,
      store: outbox.store,
      /** The running gateway, and where its API listens. */
      gateway: undefined,
      url: undefined,
      as: (principal) => apiFor(outbox, principal),
      person: apiFor(outbox, { name: 'ops', role: 'admin' }),
      agent: apiFor(outbox, { name: 'key:agent', role: 'agent', personalities: ['writer'] }),
      /** Writes a file, or removes it, and waits for the host to read it. */
      async write(file, text) {
        const before = outbox.config.current();
        put(file, text);
        await eventually(() => expect(outbox.config.current() === before).toBe(false));
      },
      set: (changes) => host.write('config.yaml', settingsText(Object.assign(current, changes))),
      async start(roles = ALL_ROLES) {
        const gateway = await startGateway(outbox, log, roles, { host: '127.0.0.1', port: 0 });
        let stopped;
        const stop = () => (stopped ??= gateway.stop());
        cleanUps.push(stop);
        host.gateway = { stop };
        host.url = gateway.url ?? host.url;
        return host.gateway;
      },
      ethos: (args, { input, env: more } = {}) => runEthos(args, { ...env, ...more }, input),
      spawn: (args, more) => spawnEthos(args, { ...env, ...more }),
    };
    if (own.roles?.length !== 0) await host.start(own.roles);
    return host;
  }

  cleanUps.push(() => Promise.all([telegram.close(), slack.close()]));
  const first = await addHost({ roles: options.roles });
  let keys = 0;

  const world = Object.assign(first, {
    telegram,
    slack,
    logs,
    addHost,
    /** Moves the store's clock forward, for every host in this process. */
    shift(ms) {
      shiftMs += ms;
    },
    async key(role, ...personalities) {
      return (await first.person.createKey({ name: `${role}-${++keys}`, role, personalities })).key;
    },
    async draft(body = 'hello', more = {}) {
      return (await first.agent.propose({ platform: 'telegram', target: CHAT, body, ...more })).item;
    },
    async approve({ id, revision }, more = {}) {
      return (await first.person.decide({ id, revision, decision: 'approve', ...more })).item;
    },
    approved: async (body, more) => world.approve(await world.draft(body, more)),
    item: async ({ id }) => (await first.person.show({ id })).item,
    /** The item, once it is in the state or has the fields. */
    until: (item, expected) =>
      eventually(async () => {
        const now = await world.item(item);
        expect(now).toMatchObject(typeof expected === 'string' ? { state: expected } : expected);
        return now;
      }),
  });
  return world;
}
