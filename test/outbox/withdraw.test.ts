import { expect, test } from 'vitest';
import { visitDueItems } from '../../queues/sweep.ts';
import { MINUTE } from '../../shared/limits.ts';
import { SENT, startIdleWorld, TWO_PARTS, UNKNOWN } from '../support/by-hand.ts';

test('after a pause that revokes, no redelivery, resend or remaining part goes out without a person', async () => {
  const world = await startIdleWorld();
  const unknown = await world.attempt(await world.approved('first'), UNKNOWN);
  const resent = await world.attempt(await world.approved('second'), UNKNOWN);
  const partly = await world.attempt(await world.approved(TWO_PARTS), SENT);
  await world.person.resolve({ id: resent.id, outcome: 'resend' });

  expect((await world.person.pause({ revoke: true })).revoked).toBe(3);
  expect((await world.person.pause({ revoke: true })).revoked).toBe(0);
  await world.person.resume({});
  world.shift(10 * MINUTE);
  await visitDueItems(world.store);
  expect(await world.claim()).toBeUndefined();
  expect((await world.item(unknown)).state).toBe('unconfirmed');
  expect(await world.item(partly)).toMatchObject({ state: 'failed', partsSent: 1 });

  await world.person.retry({ id: partly.id });
  expect((await world.attempt(partly, SENT)).state).toBe('sent');
});

test('nor does a late confirmation start the next part', async () => {
  const world = await startIdleWorld();
  const item = await world.approved(TWO_PARTS);
  const first = await world.open(item);
  await world.ledger.settle(first, UNKNOWN);
  await world.person.pause({ revoke: true });
  await world.ledger.settle(first, SENT);
  expect(await world.item(item)).toMatchObject({ state: 'failed', partsSent: 1 });
});
