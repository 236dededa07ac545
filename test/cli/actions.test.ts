import { expect, test } from 'vitest';
import { visitDueItems } from '../../queues/sweep.ts';
import { DAY } from '../../shared/limits.ts';
import { ACTION_NAMES, ACTIONS, offeredActions, offeredAmendments, viewedOf } from '../../shared/model/actions.ts';
import { STATES } from '../../shared/model/life-cycle.ts';
import { REFUSED, SENT, startIdleWorld, TWO_PARTS, UNKNOWN } from '../support/by-hand.ts';
import { GATED } from '../support/world.ts';

const host = (world) => world.as({ name: 'key:host', role: 'host' });
const SETS_TIME = ['schedule', 'move'];
const wordsOn = ({ id, kind }) => (kind === 'tool_call' ? `["${id}"]` : `some words on ${id}`);
const take = (name) => async (world, item) =>
  ACTIONS[name].call(world.person, viewedOf(await world.item(item)), {
    text: SETS_TIME.includes(name) ? 'in 300 hours' : wordsOn(item),
  });
const attempt = (outcome) => (world, item) => world.attempt(item, outcome);
const approve = take('approve');
const openAttempt = (world, item) => world.open(item);
const claimCall = (world, { id }) => host(world).claim({ id });
async function waitPastDeadline(world) {
  world.shift(8 * DAY);
  await visitDueItems(world.store);
}

let serial = 100;
function post(personality, body = 'looks **like Markdown**', more = {}) {
  return (world) => host(world).propose({ personality, platform: 'telegram', target: String(serial++), body, ...more });
}
const [draft, longDraft] = [post('writer'), post('writer', TWO_PARTS)];
const later = (world) => post('writer', 'looks **like Markdown**', { sendAt: Date.now() + DAY })(world);
const urgent = (body) => post('writer', body, { expiresInSeconds: 60 });
const toolCall = (world) =>
  host(world).proposeToolCall({ personality: 'writer', tool: `pay-${serial++}`, arguments: [] });

/** The state, a remark, how the item is proposed, and the steps that bring it there. */
const SITUATIONS = [
  ['awaiting_review', '', post('reviewed')],
  ['awaiting_approval', '', draft],
  ['awaiting_approval', 'held', draft, take('hold')],
  ['changes_requested', '', draft, take('request-change')],
  ['approved', '', draft, approve],
  ['approved', 'scheduled', later, approve],
  ['sending', '', draft, approve, openAttempt],
  ['approved', 'partly sent', longDraft, approve, attempt(SENT)],
  ['failed', 'partly sent', longDraft, approve, attempt(SENT), attempt(REFUSED)],
  ['unconfirmed', '', draft, approve, attempt(UNKNOWN)],
  ['unconfirmed', 'queued for a resend', draft, approve, attempt(UNKNOWN), take('resend')],
  ['failed', '', draft, approve, attempt(REFUSED)],
  ['unconfirmed', 'past its deadline', urgent('hello'), approve, attempt(UNKNOWN), waitPastDeadline],
  ['failed', 'past its deadline', urgent(TWO_PARTS), approve, attempt(SENT), attempt(REFUSED), waitPastDeadline],
  ['sent', '', draft, approve, attempt(SENT)],
  ['rejected', '', draft, take('reject')],
  ['cancelled', '', draft, (world, { id }) => host(world).cancel({ id })],
  ['expired', '', draft, waitPastDeadline],
  ['abandoned', '', draft, approve, attempt(UNKNOWN), take('abandon')],
  ['awaiting_approval', 'a tool call', toolCall],
  ['approved', 'a tool call', toolCall, approve],
  ['sending', 'a tool call', toolCall, approve, claimCall],
  ['unconfirmed', 'a tool call', toolCall, approve, claimCall, waitPastDeadline],
];

test('the situations cover every state, and no two actions share a key', () => {
  expect(new Set(SITUATIONS.map(([state]) => state))).toEqual(new Set(STATES));
  expect(new Set(Object.values(ACTIONS).map(({ key }) => key)).size).toBe(ACTION_NAMES.length);
});

test.each(SITUATIONS)('%s %s: the store accepts each offered action, and no other', async (...situation) => {
  const [state, , propose, ...steps] = situation;
  const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };
  const world = await startIdleWorld({ files });
  const { ladders } = await world.person.trust({});

  for (const name of ACTION_NAMES) {
    const { item } = await propose(world);
    for (const step of steps) await step(world, item);
    const before = await world.item(item);
    expect(before.state).toBe(state);
    const refusal = await take(name)(world, item).then(
      () => undefined,
      ({ code }) => code,
    );
    const { now } = await world.person.status({});
    if ([...offeredActions(before, ladders, now), ...offeredAmendments(before, now)].includes(name))
      expect(refusal, name).toBeUndefined();
    // These are edits, which the store takes in more situations than they are offered in.
    else if (![...SETS_TIME, 'send-now'].includes(name)) expect(refusal, name).toMatch(/^(CONFLICT|INVALID_INPUT)$/);
  }
});

test('a typed time is a new revision, "send now" approves without it, and a late approval asks first', async () => {
  const world = await startIdleWorld();
  const { item } = await draft(world);
  const act = async (name, answer = {}) =>
    (await ACTIONS[name].call(world.person, viewedOf(await world.item(item)), answer)).item;

  await expect(act('schedule', { text: '01/02 9:00' })).rejects.toThrow('day first or month first');
  const timed = await act('schedule', { text: 'tomorrow 9:00', zone: 'Asia/Kolkata' });
  expect(timed).toMatchObject({ state: 'awaiting_approval', revision: 2 });
  expect(new Date(timed.sendAt).toISOString()).toContain('T03:30');

  expect(ACTIONS.approve.prompt(timed)).toBeUndefined();
  const late = ACTIONS.approve.prompt(timed, { now: timed.sendAt, zone: 'Asia/Kolkata' });
  expect(late).toMatchObject({ late: true, explanation: expect.stringContaining('09:00 Asia/Kolkata') });

  expect((await act('approve')).scheduled).toBe(true);
  const now = await act('send-now');
  expect([now.state, now.sendAt, now.scheduled]).toEqual(['approved', undefined, undefined]);
});
