import { expect, test } from 'vitest';
import { report } from '../../queues/ledger.ts';
import { visitDueItems } from '../../queues/sweep.ts';
import { MINUTE, SECOND } from '../../shared/limits.ts';
import { NOT_SENT, startIdleWorld, TWO_PARTS, UNKNOWN } from '../support/by-hand.ts';
import { bot } from '../support/world.ts';

const sent = (part) => ({ kind: 'sent', receipt: { messageId: `part-${part}` } });

function failLate(world, { id, botKey }, part) {
  const word = { ...sent(part), kind: 'refused', cause: 'the window has closed' };
  return report(world.store, botKey, { itemId: id, revision: 1, part }, word, 'webhook');
}

/** The first of two parts was unknown once, and then redelivered. */
async function afterRedelivery() {
  const world = await startIdleWorld();
  const item = await world.attempt(await world.approved(TWO_PARTS), UNKNOWN);
  world.shift(10 * MINUTE);
  await visitDueItems(world.store);
  await world.attempt(item, sent(1));
  const resolve = async (outcome) => (await world.person.resolve({ id: item.id, outcome })).item;
  return { world, item, resolve };
}

test.each([[[1, 2]], [[2, 1]]])(
  'parts %j fail late: the earlier doubt returns, and a person ends it',
  async (parts) => {
    const { world, item, resolve } = await afterRedelivery();
    await world.attempt(item, sent(2));
    for (const part of parts) await failLate(world, item, part);
    expect((await world.item(item)).state).toBe('unconfirmed');
    expect(await resolve('delivered')).toMatchObject({ state: 'failed', partsSent: 1 });
    await world.person.retry({ id: item.id });
    expect((await world.attempt(item, sent(2))).state).toBe('sent');
  },
);

test('a doubt that returns comes before a person anew', async () => {
  const { world, item } = await afterRedelivery();
  const { round } = await world.attempt(item, sent(2));
  await failLate(world, item, 1);
  expect(await world.item(item)).toMatchObject({ state: 'unconfirmed', round: round + 1 });
});

test('with two parts in doubt, a person answers for one at a time', async () => {
  const { world, item, resolve } = await afterRedelivery();
  await world.attempt(item, UNKNOWN);
  await failLate(world, item, 1);
  const { round } = await world.item(item);
  expect(await resolve('delivered')).toMatchObject({ state: 'unconfirmed', partsSent: 1, round: round + 1 });
  expect((await resolve('delivered')).state).toBe('sent');
});

test('a resend goes out though a part failed while the next was in flight', async () => {
  const world = await startIdleWorld();
  const item = await world.attempt(await world.approved(TWO_PARTS), sent(1));
  const second = await world.open(item);
  await failLate(world, item, 1);
  await world.ledger.settle(second, UNKNOWN);
  await world.person.resolve({ id: item.id, outcome: 'resend' });
  expect(await world.open(item)).toBeDefined();
});

test('a replay goes ahead when the attempt that it repeats turns out not sent', async () => {
  const settings = bot('discord.bots.0', 'dc', 'writer', { token: 'discord-token', apiUrl: 'http://127.0.0.1:9' });
  const world = await startIdleWorld({ settings });
  const item = await world.approved('hello', { platform: 'discord', target: '1234567890123456789' });
  const frozen = await world.open(item);
  world.shift(46 * SECOND);
  const replay = await world.claim(item);
  await world.ledger.settle(frozen, NOT_SENT);
  expect(await world.ledger.begin(replay)).toBeDefined();
});
