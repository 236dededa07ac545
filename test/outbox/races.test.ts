import { expect, test } from 'vitest';
import { startIdleWorld } from '../support/by-hand.ts';

const ROUNDS = 24;

/** Starts both on different connections, with a head start that shifts each round. Says which of them took effect. */
async function race(world, round, ...contenders) {
  const started = contenders.map(async (act, side) => {
    for (let delay = side === round % 2 ? round % 4 : 0; delay > 0; delay--) await world.store.now();
    return act();
  });
  return (await Promise.allSettled(started)).map(
    (outcome) => outcome.status === 'fulfilled' && outcome.value !== undefined,
  );
}

async function eachRound(play) {
  const world = await startIdleWorld();
  const other = (await world.addHost({ roles: [] })).person;
  for (let round = 0; round < ROUNDS; round++) {
    const item = await world.draft('hello', { target: String(100 + round) });
    await play({ world, other, item, id: item.id, race: (...contenders) => race(world, round, ...contenders) });
  }
}

test('of two approvals, one counts', () =>
  eachRound(async ({ world, other, item, id, race }) => {
    const won = await race(
      () => world.approve(item),
      () => other.decide({ id, decision: 'approve' }),
    );
    expect(won.filter(Boolean)).toHaveLength(1);
    expect((await other.history({ id })).rows.filter((row) => row.code === 'outbox.approve')).toHaveLength(1);
  }));

test('an approval racing an edit never covers the edited text', () =>
  eachRound(async ({ world, other, item, id, race }) => {
    const [, edited] = await race(
      () => world.approve(item),
      () => other.edit({ id, body: 'edited' }),
    );
    expect(edited).toBe(true);
    expect(await world.item(item)).toMatchObject({ state: 'awaiting_approval', revision: 2 });
    expect(await world.claim(item)).toBeUndefined();
  }));

test('an approval and a rejection never both count', () =>
  eachRound(async ({ world, other, item, id, race }) => {
    const [approved, rejected] = await race(
      () => world.approve(item),
      () => other.decide({ id, decision: 'reject' }),
    );
    expect(approved).toBe(!rejected);
    expect((await world.item(item)).state).toBe(approved ? 'approved' : 'rejected');
  }));

test.each([
  ['revoke', (api, id) => api.revoke({ id })],
  ['edit', (api, id) => api.edit({ id, body: 'edited' })],
  ['hold', (api, id) => api.decide({ id, decision: 'hold', reason: 'wait' })],
])('a claim and a %s never both succeed', (_name, withdraw) =>
  eachRound(async ({ world, other, item, id, race }) => {
    await world.approve(item);
    const [claimed, withdrawn] = await race(
      () => world.claim(item),
      () => withdraw(other, id),
    );
    expect(claimed).toBe(!withdrawn);
    expect((await world.item(item)).state).toBe(claimed ? 'sending' : 'awaiting_approval');
  }),
);

test('of many claims, one gets the item', () =>
  eachRound(async ({ world, item, race }) => {
    await world.approve(item);
    const won = await race(...Array.from({ length: 5 }, () => () => world.claim(item)));
    expect(won.filter(Boolean)).toHaveLength(1);
  }));

test('the same draft proposed twice at once is one item', async () => {
  const world = await startIdleWorld();
  const items = await Promise.all(Array.from({ length: 20 }, () => world.draft('hello')));
  expect(new Set(items.map(({ id }) => id)).size).toBe(1);
});
