import { mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR } from '../../shared/limits.ts';
import { reconcile } from '../../workers/reconciler/index.ts';
import { startWorld } from '../support/world.ts';
import { DRAFTED, ethosItem, ethosOutbox } from './ethos-outbox-db.ts';
import { ok, refusal } from './files.ts';

const APPROVAL = { approvedBy: 'cli:ops', approvedAt: DRAFTED + 10, approvedRevision: 1 };
const filesBeside = (file) =>
  readdirSync(dirname(file)).map((name) => [name, readFileSync(join(dirname(file), name), 'hex')]);
const stateOf = async (world, { item }) => (await world.item(item)).state;

test('every state comes over from the -wal file, nothing posts, and the source is untouched', async () => {
  const world = await startWorld();
  const moves = Object.entries({
    awaiting_approval: 'awaiting_approval',
    approved: 'awaiting_approval',
    sending: 'unconfirmed',
    unconfirmed: 'unconfirmed',
    failed: 'failed',
    sent: 'sent',
    rejected: 'rejected',
    expired: 'expired',
  });
  const records = moves.map(([state], n) => ethosItem(n, state, n > 0 ? APPROVAL : {}));
  const file = ethosOutbox(world, records);
  const before = filesBeside(file);
  const env = { TMPDIR: mkdtempSync(join(world.stateDir, 'tmp-')) };

  const { byState } = await ok(world, ['outbox', 'import', file], { env });
  expect(byState).toEqual(moves.map(([from, to]) => ({ from, to, count: 1 })));
  expect(filesBeside(file)).toEqual(before);
  // The card that Ethos sent still decides a waiting item, and cannot approve again one that was approved there.
  expect([await world.item(records[0].item), await world.item(records[1].item)]).toMatchObject([
    { round: 1 },
    { round: 2 },
  ]);
  expect((await world.person.history({ id: records[1].item.id })).rows[0].cause).toContain('approved by cli:ops');
  expect(readdirSync(env.TMPDIR)).toEqual([]);

  world.shift(HOUR);
  await reconcile(world.store);
  await world.until(await world.approve(records[0].item), 'sent');
  expect(world.telegram.posts.map(({ text }) => text)).toEqual(['post 0']);
  expect(await ok(world, ['outbox', 'import', file])).toMatchObject({ imported: 0, existing: 8 });
  expect(await Promise.all(records.map((record) => stateOf(world, record)))).toEqual([
    'sent',
    ...moves.slice(1).map(([, to]) => to),
  ]);
});

test('ids, revisions, hashes, receipts and times are kept, and text byte for byte', async () => {
  const world = await startWorld({ roles: [] });
  const review = { reviewVerdict: 'fail', reviewReasons: 'No source.', reviewRevision: 1, reviewedAt: DRAFTED + 5 };
  const texts = ['first', '\ufeff  凧 🚀\r\n\0after\t'];
  const kept = { threadId: '7', approverPersonality: 'brand-editor', originSessionKey: 'telegram:tg:42' };
  const waiting = ethosItem(1, 'awaiting_approval', { texts, ...kept, ...review });
  const sent = ethosItem(2, 'sent', { ...APPROVAL, claimedAt: DRAFTED + 20, sentAt: DRAFTED + 30 });
  const inReview = ethosItem(3, 'awaiting_review', kept);
  await ok(world, ['outbox', 'import', ethosOutbox(world, [waiting, sent, inReview])]);

  const { reviewVerdict, reviewReasons, reviewRevision, reviewedAt, ...columns } = waiting.item;
  expect(await world.item(waiting.item)).toMatchObject({
    ...columns,
    review: { verdict: reviewVerdict, reasons: reviewReasons, revision: reviewRevision, reviewedAt },
  });
  expect((await world.person.history({ id: columns.id })).revisions).toEqual(waiting.revisions);
  expect(await world.item(sent.item)).toMatchObject(sent.item);
  await world.start();
  await world.until(inReview.item, { state: 'awaiting_approval', review: { verdict: 'unavailable' } });
});

test('an item whose hash does not verify is reported, and cannot be approved until a person rewrites it', async () => {
  const world = await startWorld();
  const states = ['awaiting_approval', 'approved', 'failed', 'unconfirmed', 'sent'];
  const records = states.map((state, n) => ethosItem(n, state));
  for (const { revisions } of records.slice(1)) revisions[0].text = 'something else';
  records[0].item.chatId = '-1009';
  const textless = { ...ethosItem(9, 'awaiting_approval'), revisions: [] };
  const tooLong = ethosItem(10, 'awaiting_approval', { texts: ['a'.repeat(70_000)] });
  records.push(textless, tooLong);

  const { damaged } = await ok(world, ['outbox', 'import', ethosOutbox(world, records)]);
  expect(damaged.map(({ id }) => id)).toEqual(records.map(({ item }) => item.id));
  for (const { item } of records) {
    await expect(world.approve(item)).rejects.toThrow('cannot approve');
    await expect(world.person.retry({ id: item.id })).rejects.toThrow('cannot retry');
    await expect(world.person.resolve({ id: item.id, outcome: 'resend' })).rejects.toThrow('cannot resend');
  }
  expect(await stateOf(world, records[3])).toBe('abandoned');

  const { item } = await world.person.edit({ id: textless.item.id, body: 'rewritten' });
  await world.until(await world.approve(item), 'sent');
  expect(world.telegram.posts.map(({ text }) => text)).toEqual(['rewritten']);
});

test('a row that cannot be an item is named and fails the command, and the rest is imported', async () => {
  const world = await startWorld({ roles: [] });
  const good = ethosItem(1, 'awaiting_approval', { platform: 'whatsapp', chatId: '15555550100@s.whatsapp.net' });
  const records = [good, ethosItem(2, 'limbo'), ethosItem(3, 'sent', { platform: 'fax' }), ethosItem(4, 'sent')];
  const file = ethosOutbox(world, records, `DELETE FROM outbox_items WHERE id = '${records[3].item.id}'`);

  const message = await refusal(world, ['outbox', 'import', file]);
  expect(message).toMatch(
    /Imported 1 item.*NOT imported.*02: state: .*03: platform: .*04: revision 1 belongs to no item/s,
  );
  expect((await world.item(good.item)).warnings).toContainEqual(expect.objectContaining({ code: 'target' }));
});

test('a newer, foreign, cut or absent database is refused with the cause', async () => {
  const world = await startWorld({ roles: [] });
  const refused = (file) => refusal(world, ['outbox', 'import', file]);
  const records = [ethosItem(1, 'sent')];
  expect(await refused(ethosOutbox(world, records, 'PRAGMA user_version = 2'))).toContain('is version 2');
  expect(await refused(ethosOutbox(world, records, 'DROP TABLE outbox_items'))).toContain('not an Ethos outbox');
  const cut = ethosOutbox(world, records, 'PRAGMA wal_checkpoint(TRUNCATE)');
  truncateSync(cut, 9000);
  expect(await refused(cut)).toContain('Copy it again');
  rmSync(cut);
  expect(await refused(cut)).toContain('Cannot read');
  expect((await world.person.list({ state: 'all' })).items).toEqual([]);
});
