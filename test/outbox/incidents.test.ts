import { expect, test } from 'vitest';
import { visitDueItems } from '../../queues/sweep.ts';
import { DAY } from '../../shared/limits.ts';
import { SENT, startIdleWorld } from '../support/by-hand.ts';
import { CHAT, eventually, startWorld } from '../support/world.ts';

test('one command pauses the route, tells the owner and prints a record without the words', async () => {
  const world = await startWorld({ settings: { 'notify.owner': 'telegram:5001' } });
  const draft = await world.draft('The secret plan', {
    note: 'secret note',
    uncertainty: 'secret doubt',
    eventId: 'evt-1',
  });
  await world.until(await world.approve(draft, { reason: 'the secret is fine' }), 'sent');

  const { stdout, code } = await world.ethos(['incident', draft.id, 'posted too early']);
  expect([code, stdout]).toEqual([0, expect.not.stringContaining('secret')]);
  expect(JSON.parse(stdout).record).toMatchObject({
    item: { eventId: 'evt-1', approvedBy: 'ops' },
    attempts: [{ outcome: 'sent' }],
    rows: ['outbox.propose', 'outbox.approve', 'outbox.incident'].map((code) => ({ code })),
  });
  expect((await world.person.status({})).pauses).toMatchObject([{ target: `telegram:${CHAT}` }]);
  const toOwner = () => world.telegram.posts.filter(({ chatId }) => chatId === '5001').map(({ text }) => text);
  await eventually(() => expect(toOwner().join()).toContain(`incident on ${draft.id}: posted too early`));
});

test("the approval record has the agent's uncertainty, and the owner's hold stops the escalation", async () => {
  const world = await startIdleWorld({ settings: { 'channel_filter.telegram.ownerUserId': 5001 } });
  await world.attempt(await world.approved('sure', { uncertainty: 'no account context' }), SENT);
  expect((await world.person.audit({ category: 'outbox.approve' })).rows).toMatchObject([
    { uncertainty: 'no account context' },
  ]);

  const [acknowledged, ignored] = [await world.draft('one'), await world.draft('two')];
  const hold = (name, { id }) => world.as({ name, role: 'approver' }).decide({ id, decision: 'hold', reason: 'on it' });
  await Promise.all([hold('telegram:5001', acknowledged), hold('telegram:5002', ignored)]);
  world.shift(6 * DAY);
  await visitDueItems(world.store);
  expect((await world.person.audit({ category: 'outbox.escalate' })).rows).toMatchObject([{ itemId: ignored.id }]);
});

test("an approver pauses and resumes their own personalities, and lifts no admin's pause", async () => {
  const world = await startIdleWorld();
  const ann = world.as({ name: 'key:ann', role: 'approver', personalities: ['writer'] });
  await world.person.pause({ personality: 'reviewed' });
  for (const scope of [{}, { bot: 'tg' }, { personality: 'reviewed' }]) {
    for (const act of [ann.pause, ann.resume]) await expect(act(scope)).rejects.toMatchObject({ code: 'FORBIDDEN' });
  }
  expect((await ann.pause({ personality: 'writer' })).pauses).toMatchObject([{ personality: 'writer' }]);
  expect((await ann.resume({ personality: 'writer' })).pauses).toEqual([]);
  for (const api of [ann, world.person, ann]) await api.pause({ personality: 'writer' });
  await expect(ann.resume({ personality: 'writer' })).rejects.toThrow('only an admin');
});
