// Random histories of people, publishers, crashes and time. The model knows only what callers were told and what the
// platform was asked to do, and holds the store to promises 1 to 3.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { visitDueItems } from '../../queues/sweep.ts';
import { DAY, HOUR, MINUTE } from '../../shared/limits.ts';
import { NOT_SENT, REFUSED, SENT, startIdleWorld, TWO_PARTS, UNKNOWN } from '../support/by-hand.ts';

const MEANS_NOTHING_SENT = ['awaiting_approval', 'changes_requested', 'rejected', 'expired'];
/** What the platform does, and what the publisher hears. */
const CALLS = [
  { lands: true, heard: SENT },
  { lands: true, heard: UNKNOWN },
  { lands: false, heard: UNKNOWN },
  { lands: false, heard: NOT_SENT },
  { lands: false, heard: REFUSED },
];

const DECISIONS = {
  approve: (api, { id, revision }) => api.decide({ id, revision, decision: 'approve' }),
  'approve a stale revision': (api, { id }) => api.decide({ id, revision: 1, decision: 'approve' }),
  retry: (api, { id, revision }) => api.retry({ id, revision }),
  resend: (api, { id }) => api.resolve({ id, outcome: 'resend' }),
  edit: (api, { id, revision, text }) => api.edit({ id, revision, body: `${text}!` }),
  revoke: (api, { id, revision }) => api.revoke({ id, revision }),
  hold: (api, { id, revision }) => api.decide({ id, revision, decision: 'hold', reason: 'wait' }),
  reject: (api, { id, revision }) => api.decide({ id, revision, decision: 'reject' }),
  abandon: (api, { id }) => api.resolve({ id, outcome: 'abandon' }),
};

const step = fc.oneof(
  { weight: 3, arbitrary: fc.record({ decide: fc.constantFrom('approve', 'retry', 'resend'), on: fc.nat(2) }) },
  { weight: 2, arbitrary: fc.record({ decide: fc.constantFrom(...Object.keys(DECISIONS)), on: fc.nat(2) }) },
  // A publisher that is not stepped for a while is a frozen or a dead one.
  { weight: 12, arbitrary: fc.record({ publisher: fc.constantFrom(0, 0, 0, 1), call: fc.constantFrom(...CALLS) }) },
  {
    weight: 2,
    arbitrary: fc.record({
      wait: fc.constantFrom(MINUTE, 11 * MINUTE, 11 * MINUTE, 13 * HOUR, 8 * DAY),
      sweep: fc.boolean(),
    }),
  },
);

async function play(world, target, steps, seen) {
  let clock = 0;
  const models = [];
  for (const text of ['one', 'two', TWO_PARTS]) {
    const { id } = await world.draft(text, { target });
    models.push({ id, text, revision: 1, approvedAt: undefined, decisions: 0, calls: [], resends: 0 });
  }
  const publishers = [{}, {}];

  async function decide(name, model) {
    const answer = await DECISIONS[name](world.person, model).catch(
      (error) => void expect(error.code).toBe('CONFLICT'),
    );
    if (!answer?.item) return;
    if (name === 'approve a stale revision') expect(model.revision).toBe(1);
    model.decisions++;
    model.approvedAt = /approve|retry|resend/.test(name) ? clock : undefined;
    if (name === 'resend') model.resends++;
    if (name === 'edit') Object.assign(model, { revision: model.revision + 1, text: `${model.text}!` });
  }

  async function advance(publisher, call) {
    if (publisher.attempt) {
      publisher.made.heard = publisher.made.willHear;
      await world.ledger.settle(publisher.attempt, publisher.made.heard, []);
      publisher.attempt = undefined;
    } else if (publisher.claim) {
      const { item, text, part } = publisher.claim;
      publisher.attempt = await world.ledger.begin(publisher.claim, item.parts);
      publisher.claim = undefined;
      if (!publisher.attempt) return;
      const model = models.find(({ id }) => id === item.id);
      // Promise 1: a live approval of exactly this text.
      expect(clock - model.approvedAt).toBeLessThan(DAY);
      expect(text).toBe(model.text);
      // Promise 3: never again once confirmed, and after an unknown attempt only flagged, and boundedly.
      const earlier = model.calls.filter((made) => made.part === part && made.revision === model.revision);
      expect(earlier.filter((made) => made.heard === SENT)).toEqual([]);
      const unsettled = earlier.filter((made) => made.heard === undefined || made.heard === UNKNOWN);
      expect(unsettled.length).toBeLessThanOrEqual(2 + model.resends);
      if (unsettled.length > 0) expect((await world.item(item)).possibleDuplicate).toBe(true);
      if (unsettled.length > 0) seen.add('a repeat');
      publisher.made = { part, revision: model.revision, lands: call.lands, willHear: call.heard };
      model.calls.push(publisher.made);
    } else {
      const claim = await world.claim({ chatId: target });
      publisher.claim = claim?.item && claim;
    }
  }

  for (const next of steps) {
    if (next.decide) await decide(next.decide, models[next.on]);
    else if (next.call) await advance(publishers[next.publisher], next.call);
    else {
      clock += next.wait;
      world.shift(next.wait);
      if (next.sweep) await visitDueItems(world.store);
    }
    for (const model of models) {
      const { state, partsSent, parts } = await world.item(model);
      const landed = new Set(model.calls.filter((made) => made.lands).map((made) => made.part));
      seen.add(state);
      // Promise 3: no state hides a post, and none invents one.
      if (landed.size > 0) expect(MEANS_NOTHING_SENT).not.toContain(state);
      if (landed.size > 0 && state === 'failed') expect(partsSent).toBe(landed.size);
      if (state === 'sent') expect(landed.size).toBe(parts);
    }
  }

  for (const model of models) {
    // Promise 2: every acknowledged decision is in the log, and no other.
    const { rows, revisions } = await world.person.history({ id: model.id });
    expect(rows.filter((row) => row.decidedBy === 'ops')).toHaveLength(model.decisions);
    expect(revisions.at(-1).text).toBe(model.text);
  }
}

test('no history breaks promises 1 to 3', { timeout: 120_000 }, async () => {
  const world = await startIdleWorld();
  const seen = new Set();
  let chat = 100;
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 40, maxLength: 90 }), (steps) =>
      play(world, String(chat++), steps, seen),
    ),
    { seed: 20_270_102, numRuns: 100 },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining(['sent', 'failed', 'unconfirmed', 'expired', 'abandoned', 'rejected', 'a repeat']),
  );
});
