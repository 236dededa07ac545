import { readdirSync, readFileSync, statSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { principalOf, proofOf } from '../../queues/access/keys.ts';
import { storeRecords } from '../../queues/archive/read-store.ts';
import { sealAudit } from '../../queues/audit/seal.ts';
import { HOUR } from '../../shared/limits.ts';
import { reconcile } from '../../workers/reconciler/index.ts';
import { startRedisServer } from '../support/redis-server.ts';
import { CHAT, GATED, startWorld } from '../support/world.ts';
import { backUp, fileOf, linesOf, ok, refusal } from './files.ts';

const textsOf = (world) => world.telegram.posts.map(({ text }) => text);
const reject = (world, { id }) => world.person.decide({ id, decision: 'reject', reason: 'too early' });
const everything = async (world) => (await world.person.list({ state: 'all', text: true, limit: 200 })).items;

/** Takes the head of the chat's lane as far as an open attempt, and on to `outcome` if there is one. */
async function attempt(world, target, outcome) {
  const token = 'claim';
  const { item } = await world.store.run('claim', { next: { bot: 'tg', chat: target, token, botGapMs: 0 } });
  const begun = await world.store.run('begin', { id: item.id, token, hash: item.content.hash });
  if (outcome) await world.store.run('settle', { id: item.id, token, attempt: begun.attempt, outcome });
}

test('a restore posts nothing, and a person can take each item on from where it stood', async () => {
  const old = await startWorld({ roles: [] });
  const long = `${'a'.repeat(4000)}\n\n${'b'.repeat(200)}`;
  const waiting = await old.draft('waiting');
  const approved = await old.approved('approved');
  const sending = await old.approved('sending', { target: '-1002' });
  await attempt(old, '-1002');
  const unknown = await old.approved('unknown', { target: '-1003' });
  await attempt(old, '-1003', { kind: 'unknown', cause: 'timeout' });
  await old.person.resolve({ id: unknown.id, outcome: 'resend' });
  const partly = await old.approved(long, { target: '-1004' });
  await attempt(old, '-1004', { kind: 'sent', receipt: { messageId: '7' } });
  const claimed = await old.approved('claimed', { target: '-1005' });
  await old.store.run('claim', { next: { bot: 'tg', chat: '-1005', token: 'claim', botGapMs: 0 } });
  const call = await old.approve((await old.agent.proposeToolCall({ tool: 'deploy', arguments: { to: [] } })).item);

  const world = await startWorld();
  expect(await ok(world, ['outbox', 'import', await backUp(old)])).toMatchObject({ imported: 7, existing: 0 });
  world.shift(HOUR);
  await reconcile(world.store);
  await world.until(await world.approved('after the restore'), 'sent');

  const states = {
    awaiting_approval: [waiting, approved, call],
    unconfirmed: [sending, unknown, claimed],
    failed: [partly],
  };
  for (const [state, items] of Object.entries(states)) {
    for (const item of await Promise.all(items.map(world.item))) {
      expect(item).toMatchObject({ state, restored: true });
      expect(item.resend).toBeUndefined();
      expect(item.warnings[0].message).toMatch(/^It may already have (posted|run)/);
    }
  }
  await expect(world.agent.claim({ id: call.id })).rejects.toThrow('cannot claim');
  expect(textsOf(world)).toEqual(['after the restore']);

  await world.until(await world.approve(approved), 'sent');
  await world.person.resolve({ id: sending.id, outcome: 'resend' });
  await world.until(sending, 'sent');
  await world.person.retry({ id: partly.id });
  await world.until(partly, 'sent');
  expect((await world.person.resolve({ id: claimed.id, outcome: 'delivered' })).item.state).toBe('sent');
  expect(textsOf(world).slice(1)).toEqual(['approved', 'sending', 'b'.repeat(200)]);
});

test('finished items, their history and the chain come back as they were, however often it is run', async () => {
  const old = await startWorld();
  const draft = await old.draft('first');
  const { item } = await old.person.edit({ id: draft.id, body: ' second\u2028\0 🚀\r\n' });
  await old.until(await old.approve(item), 'sent');
  await reject(old, await old.draft('no'));
  await old.gateway.stop();
  await sealAudit(old.store);
  const { head } = await ok(old, ['audit', 'verify']);
  const file = await backUp(old);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await ok(old, ['audit', 'verify', file])).toMatchObject({ head, sealed: 7 });

  const world = await startWorld();
  const reordered = linesOf(file).map((line) =>
    JSON.stringify(Object.fromEntries(Object.entries(JSON.parse(line)).reverse())).replace('\u2028', '\\u2028'),
  );
  const savedOnWindows = fileOf(world, 'copy.jsonl', `\ufeff${reordered.join('\r\n')}\r\n\r\n`);
  expect(await ok(world, ['outbox', 'import', savedOnWindows])).toMatchObject({ imported: 2, audit: { added: 7 } });
  const again = await ok(world, ['outbox', 'import', file]);
  expect(again).toMatchObject({ imported: 0, existing: 2, audit: { added: 0, foreign: false } });
  const withCrOnly = fileOf(world, 'cr.jsonl', `${linesOf(file).join('\r')}\r`);
  expect(await ok(world, ['outbox', 'import', withCrOnly])).toEqual(again);
  expect(await everything(world)).toEqual(await everything(old));
  expect(await world.person.history({ id: item.id })).toEqual(await old.person.history({ id: item.id }));
  expect((await world.person.list({ q: 'second' })).items).toMatchObject([{ id: item.id }]);
  expect((await world.person.show({ id: item.id })).attempts).toMatchObject([{ outcome: 'sent' }]);
  expect(await ok(world, ['audit', 'verify', '--head', head])).toMatchObject({ keptAt: 7 });
});

test('what closes the gate comes back, and what opens it only when asked for', async () => {
  const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };
  const old = await startWorld({ roles: [], files });
  const key = await old.key('approver');
  const first = await old.draft('once', { idempotencyKey: 'k1' });
  await old.approve(first, { always: true, idempotencyKey: 'd1' });
  await reject(old, await old.draft('no', { target: '-1002' }));
  await old.person.setGate({ personality: 'writer', tool: 'search', gated: false });
  await old.person.pause({ bot: 'tg', reason: 'incident' });
  const file = await backUp(old);
  expect(readFileSync(file, 'utf8')).not.toContain(key);

  const world = await startWorld({ roles: [], files: { 'personalities/writer/config.yaml': undefined } });
  const scope = `writer|send_message|telegram|${CHAT}`;
  const { withheld } = await ok(world, ['outbox', 'import', file]);
  expect(withheld).toEqual(['ungated tool writer|search', `trusted scope ${scope}`, 'key approver-1']);
  await expect(principalOf(world.store, proofOf(key))).rejects.toThrow('unknown or revoked');
  expect((await world.person.trust({})).scopes).toEqual([]);
  expect((await world.person.status({})).pauses).toEqual((await old.person.status({})).pauses);
  await expect(world.draft('other', { idempotencyKey: 'k1' })).rejects.toThrow('already used');
  await expect(world.draft('no', { target: '-1002' })).rejects.toThrow('too early');
  expect((await world.approve(first, { idempotencyKey: 'd1' })).state).toBe('awaiting_approval');

  expect((await ok(world, ['outbox', 'import', file, '--with-access'])).restored).toEqual(withheld);
  expect(await principalOf(world.store, proofOf(key))).toMatchObject({ role: 'approver' });
  expect((await world.person.trust({})).scopes).toMatchObject([{ scope }]);
});

test('a store that is in use keeps its own items and its own log, and says so', async () => {
  const old = await startWorld({ roles: [] });
  const item = await old.draft('decided since');
  const file = await backUp(old);
  await reject(old, item);
  expect(await ok(old, ['outbox', 'import', file])).toMatchObject({ imported: 0, existing: 1 });
  expect((await old.item(item)).state).toBe('rejected');

  const other = await startWorld({ roles: [] });
  await other.draft('its own');
  expect((await other.ethos(['outbox', 'import', file])).stdout).toMatch(/Imported 1 item\..*rows were NOT added/s);
  await sealAudit(other.store);
  expect(await ok(other, ['audit', 'verify'])).toMatchObject({ sealed: 2 });
});

test('a log that was tampered with before the backup still fails after a restore', async () => {
  const old = await startWorld({ roles: [] });
  await old.approved();
  await sealAudit(old.store);
  const { rows } = await old.person.audit({});
  await old.store.read((redis) => redis.xdel(old.store.key('audit'), rows[0].id));
  const world = await startWorld({ roles: [] });
  await ok(world, ['outbox', 'import', await backUp(old)]);
  expect(await refusal(world, ['audit', 'verify'])).toMatch(/Row 2 .* is missing/);
});

test('a cut, changed or foreign file restores nothing, and an export overwrites nothing', async () => {
  const old = await startWorld({ roles: [] });
  await old.draft('hello');
  const file = await backUp(old);
  const lines = linesOf(file);
  const world = await startWorld({ roles: [] });
  const restore = (text) => refusal(world, ['outbox', 'import', fileOf(world, 'bad.jsonl', text)]);

  expect(await restore(lines.slice(0, -1).join('\n'))).toContain('cut short');
  expect(await restore(lines.join('\n').slice(0, 400))).toContain('cut short or damaged at line 3');
  expect(await restore(lines.join('\n').replace('hello', 'hullo'))).toContain('checksum');
  expect(await restore('')).toContain('neither a backup nor a SQLite database');
  expect(await everything(world)).toEqual([]);
  expect(await refusal(old, ['outbox', 'export', file])).toContain('never overwritten');
  expect(readdirSync(old.stateDir).filter((name) => name.startsWith('backup'))).toEqual(['backup.jsonl']);
});

test('no item is missed while it changes state during an export', async () => {
  const world = await startWorld({ roles: [] });
  const items = await Promise.all(Array.from({ length: 600 }, (_, n) => world.draft(`post ${n}`)));
  const moving = [...items];
  const exported = new Set();
  for await (const record of storeRecords(world.store)) {
    if (record.item) exported.add(record.item.id);
    await Promise.all(moving.splice(0, 5).map((item) => world.approve(item)));
  }
  expect(exported).toEqual(new Set(items.map(({ id }) => id)));
});

test('a restore that fills Redis stops cleanly and can be resumed, and a full Redis can be exported and pruned', async () => {
  const old = await startWorld({ roles: [] });
  for (let n = 0; n < 60; n++) await reject(old, await old.draft(`${n} ${'word '.repeat(12_000)}`));
  const file = await backUp(old);

  const server = await startRedisServer();
  onTestFinished(() => server.stop());
  const world = await startWorld({ roles: [], redisUrl: server.url });
  const limit = (bytes) => world.store.read((redis) => redis.config('SET', 'maxmemory', bytes));
  const used = /used_memory:(\d+)/.exec(await world.store.read((redis) => redis.info('memory')))[1];
  await limit(Number(used) + 2_000_000);
  expect(await refusal(world, ['outbox', 'import', file])).toMatch(/Redis is full.*Run it again/);
  await limit(0);
  const resumed = await ok(world, ['outbox', 'import', file]);
  expect(resumed.existing).toBeGreaterThan(0);
  expect(await everything(world)).toEqual(await everything(old));

  await limit(1);
  await sealAudit(world.store);
  expect(linesOf(await backUp(world)).filter((line) => line.startsWith('{"item"'))).toHaveLength(60);
  expect(await ok(world, ['outbox', 'prune', '--older-than', '0s'])).toMatchObject({ pruned: 60 });
});
