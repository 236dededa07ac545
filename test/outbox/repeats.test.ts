import { expect, test } from 'vitest';
import { utcTime } from '../../shared/describe.ts';
import { DAY, HOUR, MINUTE } from '../../shared/limits.ts';
import { REFUSED, SENT, startIdleWorld, UNKNOWN } from '../support/by-hand.ts';
import { CHAT, eventually, GATED, startWorld, UNGATED } from '../support/world.ts';

test('a draft repeats an active item, and not a sent one', async () => {
  const world = await startIdleWorld();
  const item = await world.draft();
  expect((await world.draft()).id).toBe(item.id);
  expect((await world.draft('hello', { target: '5' })).id).not.toBe(item.id);
  await world.approve(item);
  expect((await world.draft()).id).toBe(item.id);
  await world.attempt(item, SENT);
  expect((await world.draft()).id).not.toBe(item.id);
});

test('an unconfirmed item absorbs repeats for 24 hours', async () => {
  const world = await startIdleWorld();
  const item = await world.attempt(await world.approved(), UNKNOWN);
  expect((await world.draft()).id).toBe(item.id);
  world.shift(DAY);
  expect((await world.draft()).id).not.toBe(item.id);
});

test('a draft does not repeat an item whose deadline has passed unswept', async () => {
  const world = await startIdleWorld();
  const item = await world.draft();
  world.shift(7 * DAY);
  expect((await world.draft()).id).not.toBe(item.id);
});

test("rejected text is refused for 24 hours with the person's reason, also as it was before their edit", async () => {
  const world = await startIdleWorld();
  const { id } = await world.draft('original');
  await world.person.edit({ id, body: 'edited' });
  await world.person.decide({ id, revision: 2, decision: 'reject', reason: 'wrong channel' });
  for (const body of ['original', 'edited']) {
    await expect(world.draft(body)).rejects.toMatchObject({
      code: 'RECENTLY_REJECTED',
      message: expect.stringContaining('wrong channel'),
    });
  }
  expect((await world.draft('original', { target: '5' })).state).toBe('awaiting_approval');
  world.shift(DAY);
  expect((await world.draft('original')).state).toBe('awaiting_approval');
});

test('a final line break or space does not make an edited or a rejected text a new one', async () => {
  const world = await startIdleWorld();
  const { id } = await world.draft('a false claim');
  await world.person.edit({ id, body: 'a true claim\n' });
  expect((await world.draft('a false claim \r\n')).id).toBe(id);
  await world.person.decide({ id, revision: 2, decision: 'reject' });
  await expect(world.draft('a true claim')).rejects.toMatchObject({ code: 'RECENTLY_REJECTED' });
});

test('an Idempotency-Key makes a direct send once, whatever has changed since', async () => {
  const world = await startWorld({ files: { 'personalities/writer/config.yaml': UNGATED } });
  const send = (body = 'hello') => world.draft(body, { idempotencyKey: 'k' });
  const { id } = await send();
  await world.gateway.stop();
  expect(await send()).toMatchObject({ id, state: 'sent' });
  await world.write('messaging.json', '{}');
  expect(await send()).toMatchObject({ id, state: 'sent' });
  await expect(send('other')).rejects.toMatchObject({ code: 'CONFLICT' });
  expect(world.telegram.posts).toHaveLength(1);
});

test('an Idempotency-Key belongs to one personality, and lasts 7 days', async () => {
  const world = await startIdleWorld();
  const host = world.as({ name: 'key:host', role: 'host' });
  const send = (personality, body) =>
    host.propose({ personality, platform: 'telegram', target: CHAT, body, idempotencyKey: 'k' });
  await send('writer', 'one');
  expect((await send('reviewed', 'two')).item.personalityId).toBe('reviewed');
  world.shift(7 * DAY);
  expect((await send('writer', 'three')).item.state).toBe('awaiting_approval');
});

test('a replayed approval does nothing, even after a revoke', async () => {
  const world = await startIdleWorld();
  const item = await world.draft();
  await world.approve(item, { idempotencyKey: 'tap' });
  await world.person.revoke({ id: item.id });
  expect((await world.approve(item, { idempotencyKey: 'tap' })).state).toBe('awaiting_approval');
  await expect(world.approve(item, { round: item.round })).rejects.toThrow('changed since you viewed it');
  await expect(world.approve(await world.draft('other'), { idempotencyKey: 'tap' })).rejects.toThrow(
    'another decision',
  );
});

test('an approval of revision 1, or of its hash, does not approve revision 2', async () => {
  const world = await startIdleWorld();
  const item = await world.approved();
  await world.person.edit({ id: item.id, body: 'edited' });
  const stale = `${item.id} changed since you viewed it — revision 2 is current.`;
  await expect(world.person.decide({ id: item.id, decision: 'approve' })).rejects.toThrow(stale);
  await expect(world.approve({ ...item, revision: 2 }, { contentHash: item.contentHash })).rejects.toThrow(stale);
  const { revisions } = await world.person.history({ id: item.id });
  expect(revisions).toMatchObject([
    { text: 'hello', author: 'agent' },
    { text: 'edited', author: 'ops' },
  ]);
});

test('a claim, an attempt and an outcome whose replies were lost can each be sent again', async () => {
  const world = await startIdleWorld();
  const { id, contentHash: hash } = await world.approved();
  const twice = async (script, args) => {
    const first = await world.store.run(script, args);
    expect(await world.store.run(script, args)).toEqual(first);
    return first;
  };
  const behind = await world.approved('the post behind it');
  const next = { bot: 'tg', chat: CHAT, token: 't', host: 'h', botGapMs: 0 };
  await twice('claim', { next });
  await twice('begin', { id, token: 't', hash });
  const { item } = await twice('settle', { id, token: 't', attempt: 1, outcome: SENT, next: { ...next, token: 'u' } });
  expect(item).toMatchObject({ id: behind.id, state: 'sending', delivery: { claim: { token: 'u' } } });
  expect((await world.person.audit({ category: 'delivery' })).rows.map((row) => row.code)).toEqual([
    'delivery.sent',
    'delivery.attempt',
  ]);
});

/** A direct send needs a host whose heartbeat is recent by the moved clock. */
async function pass(world, ms) {
  world.shift(ms);
  await eventually(async () => expect((await world.person.status({})).hosts).toMatchObject([{ live: true }]));
}

async function trustedWorld(settings) {
  const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };
  const world = await startWorld({ files, settings });
  const send = (body, more) => world.agent.propose({ platform: 'telegram', target: '@News_chan', body, ...more });
  const trust = async (item) => world.until(await world.approve(item, { always: true }), 'sent');
  return Object.assign(world, { send, trust, texts: () => world.telegram.posts.map(({ text }) => text) });
}

test('a text that a person edited away is answered with that item, even in a trusted scope', async () => {
  const world = await trustedWorld();
  const { id } = (await world.send('We won. Revenue tripled.')).item;
  await world.trust((await world.person.edit({ id, body: 'We won.' })).item);
  expect(await world.send('We won. Revenue tripled.')).toMatchObject({
    item: { id, state: 'sent' },
    message: expect.stringMatching(/replaced by revision 2.*NOT queued again.*Message sent/),
  });
  expect(world.texts()).toEqual(['We won.']);
  await pass(world, DAY);
  expect((await world.send('We won. Revenue tripled.')).item.id).not.toBe(id);
});

test('so is a text that a person sent back, once the agent has revised it', async () => {
  const world = await trustedWorld();
  const { id } = (await world.send('too long')).item;
  await world.person.decide({ id, decision: 'request-change', reason: 'shorter' });
  await world.trust((await world.agent.revise({ id, body: 'short' })).item);
  expect((await world.send('too long')).item.id).toBe(id);
  expect(world.texts()).toEqual(['short']);
});

test('for 24 hours a text that was sent waits for a person, who is told when it was posted', async () => {
  const world = await trustedWorld();
  const first = await world.trust((await world.send('hello')).item);
  const repeats = [];
  for (let call = 0; call < 20; call++) repeats.push((await world.send('hello')).item);
  expect(new Set(repeats.map(({ id }) => id)).size).toBe(1);
  expect(repeats[0]).toMatchObject({
    state: 'awaiting_approval',
    repeats: { id: first.id, sentAt: first.sentAt },
    warnings: [{ code: 'repeat', message: expect.stringContaining(utcTime(first.sentAt)) }],
  });
  expect(world.texts()).toEqual(['hello']);

  await world.send('good morning');
  await pass(world, DAY);
  expect((await world.send('good morning')).item).toMatchObject({ state: 'sent', rule: 'trusted' });
});

test('a trusted scope posts so many an hour, and then a person is asked', async () => {
  const world = await trustedWorld({ 'limits.trustedSendsPerHour': 2 });
  await world.trust((await world.send('0')).item);
  const items = [];
  for (const text of ['1', '2', '3']) items.push((await world.send(text)).item);
  expect(items.map(({ state }) => state)).toEqual(['sent', 'sent', 'awaiting_approval']);
  expect(items[2].warnings).toMatchObject([{ code: 'trust-limit' }]);
  expect((await world.agent.check({ platform: 'telegram', target: '@News_chan', body: '4' })).action).toBe('queue');
  await pass(world, HOUR);
  expect((await world.send('4')).item.state).toBe('sent');
});

test("a tool's identical direct send within a minute is the first item; a program's is not", async () => {
  const world = await startWorld({ files: { 'personalities/writer/config.yaml': UNGATED } });
  const [first, again] = await Promise.all([1, 2].map(() => world.draft('hello', { source: 'tool' })));
  expect([again.id, (await world.draft('hello', { source: 'tool' })).id]).toEqual([first.id, first.id]);
  await pass(world, MINUTE);
  await world.draft('hello', { source: 'tool' });
  await world.draft('hello');
  expect(world.telegram.posts).toHaveLength(3);
});

test('a draft repeats a failed item, and one that waits although the gate has since been turned off', async () => {
  const world = await startIdleWorld();
  const failed = await world.attempt(await world.approved('fails'), REFUSED);
  expect((await world.draft('fails')).id).toBe(failed.id);
  const waiting = await world.draft('waits');
  await world.write('personalities/writer/config.yaml', UNGATED);
  expect((await world.draft('waits')).id).toBe(waiting.id);
});

test('repeats, rejections and trust go by the canonical target', async () => {
  const world = await trustedWorld();
  const other = { target: '@news_CHAN' };
  const { id } = (await world.send('no')).item;
  expect((await world.send('no', other)).item.id).toBe(id);
  await world.person.decide({ id, decision: 'reject' });
  await expect(world.send('no', other)).rejects.toMatchObject({ code: 'RECENTLY_REJECTED' });

  await world.trust((await world.send('yes')).item);
  expect((await world.send('more', other)).item.rule).toBe('trusted');
  expect((await world.send('yes', other)).item.repeats).toBeDefined();
  await world.person.revokeTrust({ scope: 'writer|send_message|telegram|@NEWS_chan' });
  expect((await world.send('even more')).item.rule).toBe('gated');
});
