// Release 0.1.0 itself, against a store that today's code upgrades. It needs the repository's history.
import { execFileSync, spawn } from 'node:child_process';
import { mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { reachStore } from '../../infra/redis/reach-store.ts';
import { migrate } from '../../queues/migrations/002-approval-records.ts';
import { APPROVE, startChats } from '../cards/chats.ts';
import { ANSWERS, OLD, oldValue, startOldWorld } from '../migration/fixture.ts';
import { checkOutRelease } from '../migration/release.ts';
import { freePort } from '../support/free-port.ts';
import { removeFolder } from '../support/scratch-folder.ts';
import { CHAT, eventually, TELEGRAM_TOKEN } from '../support/world.ts';

let release;
beforeAll(() => {
  release = mkdtempSync(join(tmpdir(), 'ethos-release-'));
  checkOutRelease(release);
  const build = "import('./scripts/bundle.ts').then(({ bundleCode }) => bundleCode('dist'))";
  execFileSync(process.execPath, ['--import', 'tsx', '--eval', build], { cwd: release });
});
afterAll(() => removeFolder(release));

test('a new host waits for a live 0.1.0 host, and one that thaws after the upgrade can do nothing', async () => {
  const { world, chat } = await startChats('telegram', { roles: [] });
  const { store, telegram } = world;
  await store.read(async (redis) => redis.del(await redis.keys(`${store.root}*`)));
  const [bin, env] = [join(release, 'dist/ethos.cjs'), { PATH: process.env.PATH, ...world.env }];
  const oldCommand = (...args) => execFileSync(process.execPath, [bin, ...args], { env, stdio: 'pipe' }).toString();
  const keyFor = (...role) => JSON.parse(oldCommand('key', 'create', role[0], '--role', ...role, '--json')).key;
  const [agent, admin] = [keyFor('agent', '--personality', 'writer'), keyFor('admin')];

  const [oldPort, newPort] = [await freePort(), await freePort()];
  const old = spawn(process.execPath, [bin, 'gateway', 'start', '--port', oldPort], { env, stdio: 'ignore' });
  onTestFinished(() => void old.kill('SIGKILL'));
  const probe = (port, path) => fetch(`http://127.0.0.1:${port}${path}`);
  const askOld = (key, path, body) =>
    fetch(`http://127.0.0.1:${oldPort}/api/v1${path}`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });
  const propose = (body) => askOld(agent, '/messages', { platform: 'telegram', target: CHAT, body });
  await eventually(async () => expect((await probe(oldPort, '/readyz')).status).toBe(200));
  const { item: tapped } = await (await propose('tapped')).json();
  const { item: approved } = await (await propose('approved')).json();
  const card = await chat.card();
  await chat.card(2);

  const gateway = world.spawn(['gateway', 'start', '--port', String(newPort)]);
  const waiting = await eventually(() => probe(newPort, '/readyz'));
  expect(waiting.status).toBe(503);
  expect((await waiting.json()).error.message).toMatch(new RegExp(`no 0.1.0 host is running. Stop .*-${old.pid}-`));
  expect((await probe(newPort, '/healthz')).status).toBe(200);
  expect((await world.ethos(['outbox', 'list'])).stderr).toContain(`-${old.pid}-`);

  old.kill('SIGSTOP');
  await eventually(async () => expect((await probe(newPort, '/readyz')).status).toBe(200), 60_000);
  gateway.child.kill('SIGTERM');
  await gateway.exited;

  // The old host is now the only one, with a post and a tap there for the taking.
  await world.approve(approved);
  const toast = chat.tap(card, APPROVE);
  const monitor = await store.read((redis) => redis.monitor());
  onTestFinished(() => monitor.disconnect());
  let leaseTries = 0;
  monitor.on('monitor', (_, [command, key]) => {
    if (command === 'GET' && key.startsWith(`${store.root}poll-lease:`)) leaseTries++;
  });
  old.kill('SIGCONT');
  await eventually(() => expect(leaseTries).toBeGreaterThan(2));
  const writes = [
    await propose('late'),
    await askOld(admin, `/approvals/${tapped.id}/decide`, { decision: 'approve' }),
    await askOld(admin, '/pause', {}),
  ];
  for (const { status } of writes) expect(status).toBeGreaterThanOrEqual(500);
  expect(chat.published()).toEqual([]);
  expect(telegram.unconfirmed(TELEGRAM_TOKEN)).toHaveLength(1);
  expect(() => oldCommand('outbox', 'list')).toThrow('Upgrade ethos-outbox on this host');

  await world.start(['publisher', 'cards']);
  await toast;
  await world.until(tapped, 'sent');
  expect(chat.published()).toEqual(['approved', 'tapped']);
});

test('once the fence is up, no script of 0.1.0 changes an item, opens an attempt or writes a key of format 2', async () => {
  const { world } = await startOldWorld();
  const { store } = world;
  const { openStore } = await import(join(release, 'queues/store.ts'));
  const shiftMs = OLD.at - Date.now();
  const oldStore = await openStore(await reachStore(world.stateDir, world.env), { clockShiftMs: () => shiftMs });
  onTestFinished(() => oldStore.close());
  await migrate(store, '1');

  const snapshot = () =>
    store.read(async (redis) => {
      const keys = (await redis.keys(`${store.root}*`)).filter((key) => /}:(item:|v2:(?!jobs))/.test(key)).sort();
      return Promise.all(keys.map(async (key) => [key, (await redis.dumpBuffer(key)).toString('hex')]));
    });
  const before = await snapshot();
  const scripts = readdirSync(join(release, 'queues/lua'), { recursive: true })
    .filter((file) => file.endsWith('.lua') && !file.startsWith('parts'))
    .map((file) => file.slice(0, -'.lua'.length));
  const fenced = new Set();
  for (const { item } of ANSWERS) {
    const stored = JSON.parse(oldValue(`item:${item.id}`));
    const fresh = { ...stored, id: 'obx_new', contentHash: 'new' };
    const outcome = { kind: 'sent', receipt: { messageId: '9' } };
    // The arguments of every script at once.
    const args = {
      ...{ id: item.id, ids: [item.id], revision: item.revision, actor: { name: 'ops', role: 'admin' }, reason: 'why' },
      ...{ bot: item.botKey, chat: item.chatId, token: stored.claim?.token ?? 'new', botGapMs: 0, parts: item.parts },
      ...{ attempt: 1, part: 1, outcome, objection: { kind: 'fail', cause: 'no' }, newHash: 'new', verdict: 'pass' },
      ...{ item: fresh, items: [{ item: fresh, texts: ['{}'] }], origin: 'restored', pendingLimit: 1000, limit: 100 },
      ...{ states: { [item.state]: item.state === 'sent' }, before: OLD.at + 1, cause: 'why', code: 'admin.pause' },
      ...{ table: 'pauses', field: 'all', value: 'on', key: 'cards:new', keepMs: 1000, dropped: [], records: [] },
      ...{ user: '1001', approvers: ['1001'], holder: 'old', account: 'telegram-123456', ms: 1000, contact: 'new' },
      ...{ after: '0-0', count: 10, wanted: {}, waitMs: 0, guards: [], indexes: [] },
    };
    for (const script of scripts) {
      const key = script === 'set-grant' ? `${store.root}session:new` : args.key;
      const reply = await oldStore.evaluate(script, { ...args, key }, '{"text":"new"}').catch((error) => {
        if (error.message.includes('WRONGTYPE')) fenced.add(script);
      });
      if (script === 'begin') expect(reply?.result.attempt).toBeUndefined();
    }
  }
  expect(await snapshot()).toEqual(before);
  // The rest only read, or write what nothing acts on: a card's record, a repeat guard, or a sign-in that cannot be used.
  expect(scripts.filter((script) => !fenced.has(script)).sort()).toEqual([
    'archive/restore-guards',
    'cards/done',
    'cards/note',
    'page',
    'recall',
    'set-grant',
  ]);
});
