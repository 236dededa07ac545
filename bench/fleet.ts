// `npx tsx bench/fleet.ts`, after `npm run build`: how the built gateway recovers, and what 200 bots cost it.
// It runs with the real windows, so it takes about three minutes.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { SECOND } from '../shared/limits.ts';
import { packagePath } from '../shared/package-path.ts';
import { httpApi } from '../surfaces/client/http-api.ts';
import { type Bot, configLines, startPlatforms } from '../test/chaos/platforms.ts';
import { until } from '../test/fleet/until.ts';
import { freePort } from '../test/support/free-port.ts';
import { startRedisServer } from '../test/support/redis-server.ts';

const BIN = packagePath('dist/ethos.cjs');
const BOTS = 200;
const POSTS_PER_BOT = 10;
const OUTAGE_MS = 20 * SECOND;

const { standIns, bots } = await startPlatforms(BOTS / 5);
const redis = await startRedisServer();
const stateDir = mkdtempSync(join(tmpdir(), 'ethos-bench-'));
const env = { ETHOS_STATE_DIR: stateDir, REDIS_URL: redis.url, LOG_LEVEL: 'silent' };
const children: ChildProcess[] = [];
process.on('SIGINT', () => process.exit(130)).on('SIGTERM', () => process.exit(143));
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(stateDir, { recursive: true });
});

mkdirSync(join(stateDir, 'personalities/writer'), { recursive: true });
const lines = bots.flatMap((bot) =>
  configLines(bot, { 'bind.type': 'personality', 'bind.name': 'writer', ...bot.credentials }),
);
writeFileSync(join(stateDir, 'config.yaml'), lines.join('\n'), { mode: 0o600 });
writeFileSync(join(stateDir, 'messaging.json'), '{"writer":["*"]}');
writeFileSync(join(stateDir, 'personalities/writer/config.yaml'), 'outbound_policy.approve_before_send: true\n');

function createKey(role: string): string {
  const args = [BIN, 'key', 'create', role, '--role', role, '--json'];
  return JSON.parse(execFileSync(process.execPath, args, { env, encoding: 'utf8' })).key;
}
const keys = { host: createKey('host'), admin: createKey('admin') };

async function startGateway() {
  const port = await freePort();
  const child = spawn(process.execPath, [BIN, 'gateway', 'start', '--port', String(port)], { env, stdio: 'inherit' });
  children.push(child);
  const url = `http://127.0.0.1:${port}`;
  await until('the gateway', async () => (await fetch(`${url}/readyz`)).ok);
  // With no retries, so that a failure is timed once.
  const agent = httpApi({ url, key: keys.host, retryMs: 0 });
  const person = httpApi({ url, key: keys.admin });

  async function approved({ id: bot, platform, chat }: Bot, body: string, chatNumber = 0) {
    const subject = platform === 'email' ? 'News' : undefined;
    const { item } = await agent.propose({
      personality: 'writer',
      platform,
      bot,
      target: chat(chatNumber),
      subject,
      body,
    });
    await person.decide({ id: item.id, decision: 'approve' });
  }
  return { child, approved };
}
type Gateway = Awaited<ReturnType<typeof startGateway>>;

const allPosts = () => Object.values(standIns).flatMap(({ posts }) => posts);
const arrivalOf = async (text: string) =>
  (await until(`the post "${text}"`, () => allPosts().find((post) => post.text === text), 120 * SECOND)).time;
const telegramBot = bots[0] as Bot;

function show(what: string, value: number, limit: number, unit: string) {
  console.log(`${what}: ${value.toFixed(1)} ${unit} (limit ${limit})`);
  if (value >= limit) process.exitCode = 1;
}

async function measureMemory({ child, approved }: Gateway) {
  const megabytes = () => (Number(execFileSync('ps', ['-o', 'rss=', '-p', String(child.pid)])) * 1024) / 1e6;
  const limit = 250;
  show(`RSS with ${BOTS} bots on five platforms, at the start`, megabytes(), limit, 'MB');
  let peak = 0;
  for (let round = 0; round < POSTS_PER_BOT; round++) {
    for (const bot of bots) await approved(bot, `round ${round}`, round);
    peak = Math.max(peak, megabytes());
  }
  await until('every post', () => allPosts().length >= BOTS * POSTS_PER_BOT);
  show(`RSS at its highest, over ${BOTS * POSTS_PER_BOT} posts`, Math.max(peak, megabytes()), limit, 'MB');
}

/** Leaves one call in flight, whose answer the platform holds back, and one post waiting behind it. */
async function blockChat({ approved }: Gateway, name: string, answered: Promise<unknown>) {
  standIns.telegram.failNext({ kind: 'delay', until: answered, stored: true });
  await approved(telegramBot, `before ${name}`);
  await approved(telegramBot, `after ${name}`);
  await arrivalOf(`before ${name}`);
}

async function measureRefusal({ approved }: Gateway, state: string) {
  const askedAt = Date.now();
  const refused = await approved(telegramBot, state, 1).catch(() => true);
  show(
    `A request fails with Redis ${state}`,
    refused ? (Date.now() - askedAt) / SECOND : Number.POSITIVE_INFINITY,
    2,
    's',
  );
}

async function measureOutage(gateway: Gateway, state: 'killed' | 'frozen') {
  await blockChat(gateway, state, sleep(OUTAGE_MS / 2));
  await (state === 'killed' ? redis.kill() : redis.freeze());
  await Promise.all([measureRefusal(gateway, state), sleep(OUTAGE_MS)]);
  await (state === 'killed' ? redis.restart() : redis.thaw());
  const backAt = Date.now();
  const seconds = ((await arrivalOf(`after ${state}`)) - backAt) / SECOND;
  show(`Posting resumes after Redis was ${state} for ${OUTAGE_MS / SECOND} s`, seconds, 5, 's');
}

async function measureKill(gateway: Gateway) {
  await blockChat(gateway, 'the kill', new Promise(() => {}));
  await startGateway();
  gateway.child.kill('SIGKILL');
  const killedAt = Date.now();
  show(
    'A chat flows again after its host is killed in a call',
    ((await arrivalOf('after the kill')) - killedAt) / SECOND,
    60,
    's',
  );
}

const gateway = await startGateway();
await measureMemory(gateway);
await measureOutage(gateway, 'killed');
await measureOutage(gateway, 'frozen');
await measureKill(gateway);
process.exit();
