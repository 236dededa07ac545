// Random histories of people, publishers, crashes, status webhooks, withdrawals, voided approvals, a restore and time.
// The model knows only what callers were told and what the platform was asked to do, and holds the store to promises
// 1 to 3.
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { startWhatsApp, whatsAppWebhook } from '../../infra/stand-ins/whatsapp.ts';
import { principalOfWay } from '../../queues/access/identity.ts';
import { principalOf, proofOf } from '../../queues/access/keys.ts';
import { storeRecords } from '../../queues/archive/read-store.ts';
import { restoreItems } from '../../queues/archive/restore-items.ts';
import { visitDueItems } from '../../queues/sweep.ts';
import { DAY, HOUR, MINUTE } from '../../shared/limits.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { splitText } from '../../shared/text/split.ts';
import { callbackDataOf } from '../../workers/platforms/whatsapp/ref.ts';
import { NOT_SENT, REFUSED, SENT, startIdleWorld, TWO_PARTS, UNKNOWN } from '../support/by-hand.ts';
import { bot, GATED } from '../support/world.ts';

const APP_SECRET = 'test-app-secret';
const UNDELIVERABLE = 131026;
const MEANS_NOTHING_SENT = ['awaiting_approval', 'changes_requested', 'rejected', 'expired'];
/** What the publisher hears, and the status that follows if the platform took the message. */
const CALLS = [
  { reply: SENT, status: 'delivered' },
  { reply: SENT, status: 'failed' },
  { reply: UNKNOWN, status: 'delivered' },
  { reply: UNKNOWN, status: 'failed' },
  { reply: UNKNOWN },
  { reply: NOT_SENT },
  { reply: REFUSED },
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

function endApprovals({ models }) {
  for (const model of models) model.approvedAt = undefined;
}

/** A part that the platform took counts as landed until its status says that it failed. */
const hasLanded = ({ status, reported }) => status === 'delivered' || (status === 'failed' && !reported);

async function openAttempt({ world, models, clock, seen }, publisher, call) {
  const { item } = publisher.claim;
  publisher.attempt = await world.ledger.begin(publisher.claim);
  if (!publisher.attempt) return;
  const { text, part, attempt } = publisher.attempt.post;
  const model = models.find(({ id }) => id === item.id);
  // Promise 1: a live approval of exactly this text.
  expect(clock - model.approvedAt).toBeLessThan(DAY);
  expect(text).toBe(splitText(model.text, FACTS.whatsapp)[part - 1]);
  // Promise 3: never again once confirmed, and after an unknown attempt only flagged, and only once unasked.
  const earlier = model.calls.filter((made) => made.part === part && made.revision === model.revision);
  expect(earlier.filter((made) => hasLanded(made) && (made.heard === SENT || made.reported))).toEqual([]);
  const unsettled = earlier.filter(({ heard = UNKNOWN, reported }) => heard === UNKNOWN && !reported);
  expect(unsettled.length).toBeLessThanOrEqual(1 + model.resends);
  if (unsettled.length > 0) expect((await world.item(item)).possibleDuplicate).toBe(true);
  if (unsettled.length > 0) seen.add('a repeat');
  publisher.made = {
    ...call,
    itemId: item.id,
    revision: model.revision,
    part,
    attempt,
    messageId: `wamid.${model.calls.length}`,
  };
  model.calls.push(publisher.made);
}

/** Each takes the history so far, and the step's own random choices. */
const STEPS = {
  async decide({ world, models, clock }, { name, on }) {
    const model = models[on];
    const answer = await DECISIONS[name](world.person, model).catch(
      (error) => void expect(error.code).toBe('CONFLICT'),
    );
    if (!answer?.item) return;
    if (name === 'approve a stale revision') expect(model.revision).toBe(1);
    model.decisions++;
    model.approvedAt = /approve|retry|resend/.test(name) ? clock : undefined;
    if (name === 'resend') model.resends++;
    if (name === 'edit') Object.assign(model, { revision: model.revision + 1, text: `${model.text}!` });
  },

  /** One step of a delivery. A publisher that is not stepped for a while is a frozen or a dead one. */
  async publish(history, { which, call, voids }) {
    const { world, models, target, publishers } = history;
    const publisher = publishers[which];
    const { attempt, claim, made } = publisher;
    if (attempt) {
      made.heard = made.reply;
      const receipt = made.reply === SENT && { receipt: { messageId: made.messageId } };
      await world.ledger.settle(attempt, { ...made.reply, ...receipt });
      publishers[which] = {};
    } else if (claim && voids) {
      await world.ledger.refuse(claim, { kind: 'void', cause: 'the route changed' });
      if (!publisher.mayHaveLostClaim) models.find(({ id }) => id === claim.item.id).approvedAt = undefined;
      publishers[which] = {};
    } else if (claim) {
      await openAttempt(history, publisher, call);
      publisher.claim = undefined;
    } else {
      const next = await world.claim({ botKey: 'wa', chatId: target });
      publishers[which] = { claim: next?.item && next };
    }
  },

  /** A status may come before the reply to its call, long after it, and more than once. */
  async webhook({ world, models, target }, { nth }) {
    const taken = models.flatMap(({ calls }) => calls.filter(({ status }) => status));
    const made = taken[nth % taken.length];
    if (!made) return;
    const request = { body: { biz_opaque_callback_data: callbackDataOf(made), phone_number_id: '1055' } };
    const errorCode = made.status === 'failed' ? UNDELIVERABLE : undefined;
    const { body, signature } = whatsAppWebhook({ ...made, chatId: target, request }, APP_SECRET, errorCode);
    const headers = { 'content-type': 'application/json', 'x-hub-signature-256': signature };
    const reply = await fetch(`${world.url}/webhooks/whatsapp/wa`, { method: 'POST', headers, body });
    expect(await reply.json()).toEqual({ ok: true });
    made.reported = true;
  },

  async withdraw(history) {
    const scope = { target: `whatsapp:${history.target}` };
    history.withdrawn += (await history.world.person.pause({ ...scope, revoke: true })).revoked;
    await history.world.person.resume(scope);
    endApprovals(history);
  },

  /** The store is lost with its publishers, and the history goes on in another that was restored from a backup. */
  async restore(history) {
    const { world, worlds, models } = history;
    const spare = worlds[1];
    if (world === spare) return;
    await checkLog(history);
    const records = [];
    for await (const record of storeRecords(world.store)) {
      if (models.some(({ id }) => id === record.item?.id)) records.push(record);
    }
    await restoreItems({ ...spare.outbox, principal: { name: 'restorer', role: 'admin' } }, records, 'restored');
    Object.assign(history, { world: spare, publishers: [{}, {}], withdrawn: 0 });
    for (const model of models) {
      model.decisions = 0;
      expect(['approved', 'sending']).not.toContain((await spare.item(model)).state);
    }
    endApprovals(history);
  },

  async wait(history, { ms, sweep }) {
    history.clock += ms;
    for (const world of history.worlds) world.shift(ms);
    if (sweep) await visitDueItems(history.world.store);
  },
};

const stepOf = (weight, step, choices = {}) => ({
  weight,
  arbitrary: fc.record({ step: fc.constant(step), ...choices }),
});
const anyStep = fc.oneof(
  stepOf(16, 'decide', { name: fc.constantFrom('approve', 'retry', 'resend'), on: fc.nat(2) }),
  stepOf(8, 'decide', { name: fc.constantFrom(...Object.keys(DECISIONS)), on: fc.nat(2) }),
  stepOf(64, 'publish', {
    which: fc.constantFrom(0, 0, 1),
    call: fc.constantFrom(...CALLS),
    voids: fc.constantFrom(...Array(7).fill(false), true),
  }),
  stepOf(8, 'wait', {
    ms: fc.constantFrom(MINUTE, ...Array(6).fill(11 * MINUTE), 13 * HOUR, 13 * HOUR, 8 * DAY),
    sweep: fc.boolean(),
  }),
  stepOf(10, 'webhook', { nth: fc.nat(9) }),
  stepOf(2, 'withdraw'),
  stepOf(1, 'restore'),
);

const CLAIM = { step: 'publish', which: 0 };
const VOID = { ...CLAIM, voids: true };
const decided = (name, on) => ({ step: 'decide', name, on });
const statusOf = (nth) => ({ step: 'webhook', nth });
const callOf = (reply, status) => Array(3).fill({ ...CLAIM, call: { reply, status } });
const RESEND_IS_DUE = { step: 'wait', ms: 11 * MINUTE, sweep: true };

/** Histories that chance seldom reaches. Each revokes the first draft, which leaves the lane to one of two parts. */
const RARE_HISTORIES = [
  // The approval runs out between the claim and the attempt.
  [CLAIM, { step: 'wait', ms: DAY, sweep: false }, ...callOf(SENT, 'delivered')],
  // The approval is voided while the first part is in doubt, and that part then turns out to have arrived.
  [...callOf(UNKNOWN, 'delivered'), RESEND_IS_DUE, CLAIM, VOID, statusOf(0), ...callOf(SENT, 'delivered')],
  // The first part fails late, and the second turns out to have arrived while a claim is open.
  [
    ...callOf(SENT, 'failed'),
    ...callOf(UNKNOWN, 'delivered'),
    statusOf(0),
    decided('resend', 1),
    CLAIM,
    statusOf(1),
    VOID,
  ],
  // An unknown call turns out to have failed while its resend is open.
  [
    ...callOf(UNKNOWN, 'failed'),
    RESEND_IS_DUE,
    ...callOf(SENT, 'delivered').slice(1),
    statusOf(0),
    CLAIM,
    decided('resend', 1),
    ...callOf(SENT, 'delivered'),
  ],
].map((steps) => [[decided('revoke', 0), ...steps]]);

/** Promise 3: no state hides a post, and none invents one. */
async function checkStates({ world, models, seen }) {
  const items = await Promise.all(models.map(world.item));
  for (const [index, { state, partsSent, parts }] of items.entries()) {
    const landed = new Set(models[index].calls.filter(hasLanded).map(({ part }) => part));
    seen.add(state);
    if (landed.size > 0) expect(MEANS_NOTHING_SENT).not.toContain(state);
    if (state === 'failed') expect(partsSent).toBe(landed.size);
    if (state === 'sent') expect(landed.size).toBe(parts);
  }
}

/** Promise 2: every acknowledged decision is in the log, and no other. */
async function checkLog({ world, models, withdrawn, seen }) {
  let withdrawals = 0;
  for (const model of models) {
    const { rows, revisions } = await world.person.history({ id: model.id });
    const decisions = rows.filter(({ decidedBy, category }) => decidedBy === 'ops' && category === 'audit.approval');
    const ofPauses = decisions.filter(({ cause }) => cause === 'the approval was withdrawn').length;
    expect(decisions.length - ofPauses).toBe(model.decisions);
    expect(revisions.at(-1).text).toBe(model.text);
    withdrawals += ofPauses;
    for (const { code } of rows) seen.add(code);
    const { attempts } = await world.person.show({ id: model.id });
    for (const { outcome, settledBy } of attempts) seen.add(`${outcome} by ${settledBy}`);
  }
  expect(withdrawals).toBe(withdrawn);
  if (withdrawn > 0) seen.add('a withdrawal');
}

/** For a failure's message: each item's calls as the model has them, its attempts and its rows. */
async function logOf({ world, models }) {
  const lines = [];
  for (const { id, calls } of models) {
    const { rows } = await world.person.history({ id });
    lines.push(
      id,
      ...calls.map((made) => `  ${JSON.stringify({ ...made, reply: undefined, heard: made.heard?.kind })}`),
    );
    const { attempts } = await world.person.show({ id });
    lines.push(...attempts.map(({ startedAt, endedAt, ...attempt }) => `  ${JSON.stringify(attempt)}`));
    lines.push(...rows.map(({ code, cause, state }) => `  ${code} (${cause}): ${state}`));
  }
  return lines.join('\n');
}

async function play(setting, steps) {
  const history = { ...setting, clock: 0, withdrawn: 0, models: [], publishers: [{}, {}] };
  for (const text of ['one', TWO_PARTS, `${TWO_PARTS}.`]) {
    const { id } = await history.world.draft(text, { platform: 'whatsapp', target: history.target });
    history.models.push({ id, text, revision: 1, approvedAt: undefined, decisions: 0, calls: [], resends: 0 });
  }
  try {
    for (const next of [decided('approve', 0), decided('approve', 1), ...steps]) {
      await STEPS[next.step](history, next);
      if (next.step !== 'publish' && next.step !== 'decide') {
        for (const publisher of history.publishers) publisher.mayHaveLostClaim = true;
      }
      await checkStates(history);
    }
    await checkLog(history);
  } catch (error) {
    error.message += `\n${await logOf(history)}`;
    throw error;
  }
}

/** It serves the webhook, and has no worker. */
function startWhatsAppWorld(apiUrl) {
  const credentials = { token: 'token', phoneNumberId: '1055', appSecret: APP_SECRET, apiUrl };
  return startIdleWorld({ roles: ['api'], settings: bot('whatsapp.0', 'wa', 'writer', credentials) });
}

test('no history breaks promises 1 to 3', { timeout: 120_000 }, async () => {
  const whatsApp = await startWhatsApp();
  onTestFinished(whatsApp.close);
  const worlds = await Promise.all([whatsApp.url, whatsApp.url].map(startWhatsAppWorld));
  const seen = new Set();
  let number = 15_550_100_000;
  await fc.assert(
    fc.asyncProperty(fc.array(anyStep, { minLength: 50, maxLength: 100 }), (steps) =>
      play({ worlds, world: worlds[0], seen, target: String(number++) }, steps),
    ),
    { seed: 20_270_102, numRuns: 100, examples: RARE_HISTORIES, endOnFailure: true },
  );
  expect([...seen]).toEqual(
    expect.arrayContaining([
      ...['sent', 'failed', 'unconfirmed', 'expired', 'abandoned', 'rejected', 'a repeat', 'a withdrawal'],
      ...['outbox.void', 'outbox.restore', 'sent by webhook', 'refused by webhook'],
    ]),
  );
});

// The same for a policy of two approvals. The model keeps each acknowledged vote, with the way in that cast it.
const VOTERS = ['ann', 'bob', 'cy'];

/** Gives the person, or their key, back if it is gone. Until then the old ways go on trying, as requests in flight do. */
async function admit({ world, ways }, name) {
  const chat = `telegram:${VOTERS.indexOf(name) + 1}`;
  const renew = async (kind, principal) => {
    if (!ways[`${name} ${kind}`]?.live)
      ways[`${name} ${kind}`] = { name, live: true, api: world.as(await principal()) };
  };
  await world.person.setPerson({ name, ways: [chat] });
  await renew('chat', () => principalOfWay(world.store, chat));
  await renew('key', async () => {
    const { key } = await world.person.createKey({ name, role: 'approver', person: name });
    return principalOf(world.store, proofOf(key));
  });
}

const VOTE_IN = { failed: 'retry', unconfirmed: 'resend' };

/** These run at the same time. One that ends a way in returns it, since a claim beside it may have come first. */
const RACERS = {
  async vote({ ways, ballot }, item, { name, kind }) {
    const way = ways[`${name} ${kind}`];
    await DECISIONS[VOTE_IN[item.state] ?? 'approve'](way.api, item);
    ballot.push({ way, revision: item.revision });
  },
  edit: async ({ world }, item) =>
    void (await DECISIONS.edit(world.person, { ...item, text: `text ${item.revision}` })),
  async remove({ world, ways }, _item, { name }) {
    await world.person.removePerson({ name });
    return [ways[`${name} chat`], ways[`${name} key`]];
  },
  async revoke({ world, ways }, _item, { name }) {
    await world.person.revokeKey({ name });
    return [ways[`${name} key`]];
  },
  async claim(history, item) {
    const claim = await history.world.claim(item);
    if (claim?.item) history.claim = claim;
  },
};

function votersOf({ ballot }, { revision }) {
  return [...new Set(ballot.filter((vote) => vote.way.live && vote.revision === revision).map(({ way }) => way.name))];
}

async function race(history, item, { racers, outcome, back }) {
  const { world, seen } = history;
  const refused = (error) => void expect(['CONFLICT', 'NOT_FOUND', 'CONFIG_BROKEN']).toContain(error.code);
  history.claim = undefined;
  const ended = await Promise.all(racers.map((racer) => RACERS[racer.step](history, item, racer).catch(refused)));
  if (history.claim) {
    // Promise 1: two different people, who still may, approved exactly this revision since its last attempt.
    expect(votersOf(history, history.claim.item).length).toBeGreaterThanOrEqual(2);
    await world.ledger.settle(await world.ledger.begin(history.claim), outcome);
    if (outcome !== NOT_SENT) history.ballot = [];
    seen.add(`a claim when ${item.state}`);
  }
  for (const way of ended.flat().filter(Boolean)) way.live = false;
  if (back) await admit(history, back);

  const after = await world.item(item);
  // No item shows a vote that has stopped counting, unless it was claimed while the vote was being taken back.
  if (
    after.state === 'awaiting_approval' ||
    (after.state === 'approved' && !history.claim && item.state !== 'approved')
  )
    expect(votersOf(history, after)).toEqual(expect.arrayContaining((after.votes ?? []).map(({ person }) => person)));
  if (after.voidReason) seen.add('a voided approval');
  seen.add(after.state);
  return after;
}

test('no race of votes, edits and removals lets a post out with fewer than two people', {
  timeout: 60_000,
}, async () => {
  const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.approvals: 2\n` };
  const team = { world: await startIdleWorld({ files }), ways: {}, seen: new Set() };
  const name = fc.constantFrom(...VOTERS);
  const racer = fc.oneof(
    stepOf(12, 'vote', { name, kind: fc.constantFrom('chat', 'key') }),
    stepOf(5, 'claim'),
    stepOf(1, 'edit'),
    stepOf(1, 'remove', { name }),
    stepOf(1, 'revoke', { name }),
  );
  const round = fc.record({
    racers: fc.array(racer, { minLength: 1, maxLength: 4 }),
    outcome: fc.constantFrom(SENT, REFUSED, REFUSED, UNKNOWN, NOT_SENT),
    back: fc.option(name, { freq: 2 }),
  });
  let chat = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(round, { minLength: 20, maxLength: 30 }), async (rounds) => {
      for (const voter of VOTERS) await admit(team, voter);
      const history = { ...team, ballot: [] };
      let item = await team.world.draft('text', { target: String(++chat) });
      for (const next of rounds) if (item.state !== 'sent') item = await race(history, item, next);
    }),
    { seed: 20_270_102, numRuns: 40, endOnFailure: true },
  );
  expect([...team.seen]).toEqual(
    expect.arrayContaining([
      'sent',
      'failed',
      'a voided approval',
      'a claim when approved',
      'a claim when unconfirmed',
    ]),
  );
});
