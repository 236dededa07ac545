import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { recordReview } from '../../queues/reviews.ts';
import { visitDueItems } from '../../queues/sweep.ts';
import { DAY } from '../../shared/limits.ts';
import { allows, MOVES, PERSON_ACTIONS } from '../../shared/model/life-cycle.ts';
import { packagePath } from '../../shared/package-path.ts';
import { REFUSED, SENT, startIdleWorld, TWO_PARTS, UNKNOWN } from '../support/by-hand.ts';

const decision =
  (decision) =>
  (world, { id, revision }) =>
    world.person.decide({ id, revision, decision, reason: 'why' });
const resolution =
  (outcome) =>
  (world, { id }) =>
    world.person.resolve({ id, outcome });
const host = (world) => world.as({ name: 'key:host', role: 'host' });

const ACTIONS = {
  review: (world, item) => recordReview(world.store, item, 'pass', ''),
  approve: decision('approve'),
  reject: decision('reject'),
  hold: decision('hold'),
  'request-change': decision('request-change'),
  edit: (world, { id, revision }) => world.person.edit({ id, revision, body: 'edited' }),
  revise: (world, { id, revision }) => host(world).revise({ id, revision, body: `revised ${id}` }),
  revoke: (world, { id, revision }) => world.person.revoke({ id, revision }),
  retry: (world, { id, revision }) => world.person.retry({ id, revision }),
  delivered: resolution('delivered'),
  resend: resolution('resend'),
  abandon: resolution('abandon'),
  claim: (world, item) => world.claim(item),
  expire(world) {
    world.shift(8 * DAY);
    return visitDueItems(world.store);
  },
};
const attempt = (outcome) => (world, item) => world.attempt(item, outcome);
const { approve, claim } = ACTIONS;

/** Written out by hand, so that it is a second opinion on the table in the source. Anything not listed must change nothing. */
const SITUATIONS = {
  awaiting_review: {
    personality: 'reviewed',
    way: [],
    moves: { review: 'awaiting_approval', reject: 'rejected', expire: 'expired' },
  },
  awaiting_approval: {
    way: [],
    moves: {
      approve: 'approved',
      reject: 'rejected',
      hold: 'awaiting_approval',
      'request-change': 'changes_requested',
      edit: 'awaiting_approval',
      expire: 'expired',
    },
  },
  changes_requested: {
    way: [ACTIONS['request-change']],
    moves: { reject: 'rejected', edit: 'awaiting_approval', revise: 'awaiting_approval', expire: 'expired' },
  },
  approved: {
    way: [approve],
    moves: {
      hold: 'awaiting_approval',
      edit: 'awaiting_approval',
      revoke: 'awaiting_approval',
      claim: 'sending',
      expire: 'expired',
    },
  },
  'approved, partly sent': {
    body: TWO_PARTS,
    way: [approve, attempt(SENT)],
    moves: { claim: 'sending', expire: 'failed' },
  },
  sending: { way: [approve, claim], moves: { expire: 'expired' } },
  'sending, attempt open': { way: [approve, (world, item) => world.open(item)], moves: { expire: 'unconfirmed' } },
  'sending, partly sent': { body: TWO_PARTS, way: [approve, attempt(SENT), claim], moves: { expire: 'failed' } },
  unconfirmed: {
    way: [approve, attempt(UNKNOWN)],
    moves: { delivered: 'sent', resend: 'unconfirmed', abandon: 'abandoned' },
  },
  'unconfirmed, parts remaining': {
    body: TWO_PARTS,
    way: [approve, attempt(UNKNOWN)],
    moves: { delivered: 'approved', resend: 'unconfirmed', abandon: 'abandoned' },
  },
  failed: {
    way: [approve, attempt(REFUSED)],
    moves: { reject: 'rejected', edit: 'awaiting_approval', retry: 'approved', expire: 'expired' },
  },
  'failed, partly sent': {
    body: TWO_PARTS,
    way: [approve, attempt(SENT), attempt(REFUSED)],
    moves: { retry: 'approved', abandon: 'abandoned' },
  },
  sent: { way: [approve, attempt(SENT)], moves: {} },
  rejected: { way: [ACTIONS.reject], moves: {} },
  expired: { way: [ACTIONS.expire], moves: {} },
  abandoned: { way: [approve, attempt(UNKNOWN), ACTIONS.abandon], moves: {} },
};

test.each(Object.entries(SITUATIONS))('%s allows exactly its own moves', async (name, situation) => {
  const { personality = 'writer', body = 'hello', way, moves } = situation;
  const world = await startIdleWorld();
  let chat = 100;

  for (const [action, act] of Object.entries(ACTIONS)) {
    const { item } = await host(world).propose({ personality, platform: 'telegram', target: String(chat++), body });
    for (const step of way) await step(world, item);
    const before = await world.item(item);
    expect(before.state).toBe(name.split(',')[0]);
    expect(PERSON_ACTIONS.filter((one) => allows(before, one)).sort()).toEqual(
      PERSON_ACTIONS.filter((one) => one in moves).sort(),
    );

    const refusal = await act(world, before).then(
      () => undefined,
      (error) => error,
    );
    const after = await world.item(item);
    if (action in moves) {
      expect({ action, refusal, state: after.state }).toEqual({ action, refusal: undefined, state: moves[action] });
      expect(after).not.toEqual(before);
    } else {
      // An approval that has run out allows no redelivery.
      const lapsed = action === 'expire' && { resendAt: undefined };
      expect({ action, ...after }).toEqual({ action, ...before, ...lapsed });
      if (!['review', 'claim', 'expire'].includes(action)) expect(refusal).toMatchObject({ code: 'CONFLICT' });
    }
  }
});

test('the diagram in the docs has the arrows of the table, and no others', () => {
  const page = readFileSync(packagePath('docs/architecture.md'), 'utf8');
  const drawn = [...page.matchAll(/^ +(\w+) --> (\w+): (.+)$/gm)].flatMap(([, from, to, label]) =>
    label.split(', ').map((action) => `${from} ${action} ${to}`),
  );
  const declared = Object.entries(MOVES).flatMap(([action, moves]) =>
    moves.flatMap(({ from, to }) =>
      from.flatMap((source) => to.map((target) => `${source.split('+')[0]} ${action} ${target}`)),
    ),
  );
  expect(drawn.sort()).toEqual([...new Set(declared)].sort());
});
