import { statSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { restoreAudit } from '../../queues/archive/restore-audit.ts';
import { ROWS_PER_BLOCK } from '../../queues/audit/blocks.ts';
import { encodeEntry } from '../../queues/audit/entry.ts';
import { countAuditRows, entriesAt } from '../../queues/audit/read.ts';
import { sealAudit } from '../../queues/audit/seal.ts';
import { readRowsAfter } from '../../queues/notices.ts';
import { pagesOf } from '../../shared/api/pages.ts';
import { wholeChain, withEnd } from '../../shared/audit/chain.ts';
import { checkChain } from '../../shared/audit/check.ts';
import { eventually, startWorld } from '../support/world.ts';
import { backUp, fileOf, linesOf, ok, refusal } from './files.ts';

const verdictOf = (world) => checkChain(withEnd(wholeChain(world.person.auditChain)));

const collect = (values) => Readable.from(values).toArray();

async function addRows(world, count) {
  const gate = (n) => world.person.setGate({ personality: 'writer', tool: `tool-${Math.random()}-${n}`, gated: true });
  for (let done = 0; done < count; done += 100) {
    await Promise.all(Array.from({ length: Math.min(100, count - done) }, (_, n) => gate(n)));
  }
}

test('a running gateway seals every row of a post', async () => {
  const world = await startWorld();
  await world.until(await world.approved('the secret launch'), 'sent');
  await eventually(async () => expect(await verdictOf(world)).toMatchObject({ sealed: 4, unsealed: 0 }));

  const { head } = await ok(world, ['audit', 'verify']);
  const { stdout } = await world.ethos(['audit', 'export']);
  expect(stdout).not.toContain('secret launch');
  const savedOnWindows = fileOf(world, 'audit.jsonl', `\ufeff${stdout.replaceAll('\n', '\r\n')}\r\n`);
  expect(await ok(world, ['audit', 'verify', savedOnWindows, '--head', head])).toMatchObject({ sealed: 4, keptAt: 4 });
});

test('hosts that seal at once make one chain, and a reader sees it whole while it grows', async () => {
  const world = await startWorld({ roles: [] });
  const other = await world.addHost({ roles: [] });
  await addRows(world, 1200);
  const reading = wholeChain(world.person.auditChain);
  const records = [(await reading.next()).value];
  await Promise.all([sealAudit(world.store), sealAudit(other.store), addRows(world, 100), sealAudit(other.store)]);
  for await (const record of reading) records.push(record);
  expect(await checkChain(withEnd(records))).toMatchObject({ unsealed: 1200, fault: undefined });

  await sealAudit(world.store);
  await addRows(world, 3);
  expect(await verdictOf(world)).toMatchObject({ sealed: 1300, unsealed: 3, fault: undefined });
  expect((await world.ethos(['audit', 'verify'])).stdout).toMatch(
    /1300 sealed rows.\nUnsealed tail: 3 rows.*\nHead: \w{64}/,
  );
});

test('a row removed from the store is named, in the store and in its export', async () => {
  const world = await startWorld({ roles: [] });
  await addRows(world, 5);
  await sealAudit(world.store);
  const { records } = await world.person.auditChain({});
  await world.store.read((redis) => redis.xdel(world.store.key('audit'), records[2].id));

  const named = `Row 3 (after ${records[1].id}) is missing.`;
  expect(await refusal(world, ['audit', 'verify'])).toContain(named);
  const { file } = await ok(world, ['audit', 'export', join(world.stateDir, 'audit.jsonl')]);
  expect(await refusal(world, ['audit', 'verify', file])).toContain(named);
});

test('an edited, cut or CSV export is refused with the cause', async () => {
  const world = await startWorld({ roles: [] });
  await world.approved();
  await sealAudit(world.store);
  const { file } = await ok(world, ['audit', 'export', join(world.stateDir, 'audit.jsonl')]);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const text = linesOf(file).join('\n');
  const verify = (name, content) => refusal(world, ['audit', 'verify', fileOf(world, name, content)]);

  expect(await verify('edited', text.replace('"ops"', '"key:other"'))).toMatch(/Row 2 \(\d+-\d+\) was altered/);
  expect(await verify('cut', text.slice(0, -20))).toContain('cut short');
  const csv = (await world.ethos(['audit', 'export', '--format', 'csv'])).stdout;
  expect(csv).toMatch(/^\ufeffid,at,code,cause,.*\r\n.*outbox.propose.*\r\n.*outbox.approve.*\r\n$/);
  expect(await verify('audit.csv', csv)).toContain('is CSV');
});

test('over HTTP a key for all personalities verifies, and a limited one gets only its own rows', async () => {
  const world = await startWorld({ roles: ['api'] });
  const as = async (...key) => ({ env: { ETHOS_URL: world.url, ETHOS_KEY: await world.key(...key), REDIS_URL: '' } });
  const [all, limited, agent] = [await as('approver'), await as('approver', 'writer'), await as('agent', 'writer')];
  await world.draft();
  await world.person.setGate({ personality: 'engineer', tool: 'deploy', gated: true });
  await sealAudit(world.store);

  expect(await ok(world, ['audit', 'verify'], all)).toMatchObject({ sealed: 5, head: (await verdictOf(world)).head });
  const { file } = await ok(world, ['audit', 'export', join(world.stateDir, 'own.jsonl')], limited);
  expect(linesOf(file).map((line) => JSON.parse(line))).toMatchObject([
    { personalityId: 'writer' },
    { end: { rows: 1 } },
  ]);
  expect(await refusal(world, ['audit', 'verify', file])).toContain('some personalities only');
  expect(await refusal(world, ['audit', 'verify'], limited)).toContain('a key for all');
  expect((await world.ethos(['audit', 'export'], agent)).stdout).toBe('');
  expect(await refusal(world, ['outbox', 'prune', '--older-than', '1d'], all)).toContain('not over HTTP');
});

test('rows that are packed into blocks read the same in every way, and a damaged block is named', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.draft('before the crowd');
  await addRows(world, 400);
  await world.approve(item);
  await addRows(world, 400);
  const { store, person } = world;
  const everyWay = async () => ({
    chain: (await collect(wholeChain(person.auditChain))).filter(({ seal }) => !seal),
    pages: await collect(pagesOf((cursor) => person.audit({ limit: 97, cursor }))),
    filtered: await person.audit({ category: 'outbox.' }),
    timeline: await person.history({ id: item.id }),
    notices: await readRowsAfter(store, '0-0', ['outbox.propose']),
    count: await countAuditRows(store),
  });
  const before = await everyWay();
  expect(before.count).toBe(802);
  expect(before.pages.flatMap(({ rows }) => rows)).toHaveLength(802);
  expect(before.filtered.rows).toHaveLength(2);

  await Promise.all([sealAudit(store), sealAudit(store)]);
  await Promise.all([sealAudit(store), sealAudit(store)]);
  expect(await store.read((redis) => redis.xlen(store.key('audit')))).toBe(802 - 3 * ROWS_PER_BLOCK);
  expect(await everyWay()).toEqual(before);
  expect(await verdictOf(world)).toMatchObject({ sealed: 802, fault: undefined });
  expect(await restoreAudit(store, wholeChain(person.auditChain))).toEqual({ added: 0, foreign: false });
  // An item that was restored from a store with a faster clock has its rows' ids out of order.
  const falling = [801, 600, 5].map((nth) => before.chain[nth].id);
  expect((await entriesAt(store, falling)).map(([id]) => id)).toEqual(falling);
  expect(await person.audit({ cursor: '0-0' })).toEqual({ rows: [], nextCursor: null });

  const blocks = store.key('audit-blocks');
  const [first, [damaged], last] = await store.read((redis) => redis.xrangeBuffer(blocks, '-', '+'));
  await store.read(async (redis) => {
    await redis.del(blocks);
    for (const [id, fields] of [first, [damaged, ['rows', 'noise']], last]) await redis.xadd(blocks, id, ...fields);
  });
  expect(await refusal(world, ['audit', 'verify'])).toContain(`Row 257 (after ${first[0]}) is missing`);
  expect((await everyWay()).pages.flatMap(({ rows }) => rows)).toHaveLength(802 - ROWS_PER_BLOCK);
});

test("a restored item's history leaves out a row of the store's own log that has the same id as one of its rows", async () => {
  const [source, target] = await Promise.all([startWorld({ roles: [] }), startWorld({ roles: [] })]);
  const { id } = await source.draft();
  const [row] = (await source.person.history({ id })).rows;
  const unrelated = encodeEntry({ ...row, itemId: 'obx_0000000000000000', personalityId: 'engineer' });
  await target.store.read((redis) => redis.xadd(target.store.key('audit'), row.id, ...unrelated));

  await ok(target, ['outbox', 'import', await backUp(source)]);
  expect((await target.person.history({ id })).rows).toMatchObject([{ code: 'outbox.restore', itemId: id }]);
});
