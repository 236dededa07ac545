import { expect, onTestFinished, test } from 'vitest';
import { startDiscord } from '../../infra/stand-ins/discord.ts';
import { linkAlias, stopSeeking } from '../../queues/aliases.ts';
import { markLookedUp, saveTitle } from '../../queues/chats.ts';
import { describeScope, destinationLabel } from '../../shared/describe.ts';
import { agentApi } from '../../surfaces/client/agent-api.ts';
import { AGENT_TOOLS } from '../../surfaces/client/agent-tools.ts';
import { load, messagesOf } from '../config/state-dir.ts';
import { SENT, startIdleWorld } from '../support/by-hand.ts';
import { bot, CHAT, eventually, GATED, SLACK_CHANNEL, startWorld } from '../support/world.ts';

const NAMES = {
  'destinations.news.to': `telegram:${CHAT}`,
  'destinations.news.description': 'Public announcements',
  'destinations.team.to': `slack:${SLACK_CHANNEL}`,
  'destinations.board.to': 'telegram:-100777',
};
const allow = (...targets) => ({ 'messaging.json': JSON.stringify({ writer: targets, other: ['telegram:-100777'] }) });
const texts = ({ telegram }) => telegram.posts.map(({ text }) => text);
const byName = { target: '@Acme_News' };

test('a name is resolved once, allows nothing, and works in filters and pauses', async () => {
  const files = allow(`telegram:${CHAT}`, 'slack:*', 'telegram:5', 'discord:123');
  const world = await startWorld({ settings: NAMES, files, roles: [] });
  const propose = (to) => world.agent.propose({ to, body: 'hello' });

  expect(await world.agent.destinations({})).toEqual({
    destinations: [
      { name: 'news', to: `telegram:${CHAT}`, description: 'Public announcements' },
      { name: 'team', to: `slack:${SLACK_CHANNEL}` },
      { to: 'telegram:5' },
    ],
    patterns: ['slack:*'],
  });
  await expect(world.agent.destinations({ personality: 'other' })).rejects.toMatchObject({ code: 'FORBIDDEN' });
  await expect(propose('nwes')).rejects.toThrow('Did you mean "news"?');
  expect((await propose('baord').catch((error) => error)).message).not.toContain('board');
  const refusal = await propose(['news', 'board']).catch((error) => error);
  expect([refusal.code, refusal.message]).toEqual(['TARGET_NOT_ALLOWED', expect.not.stringContaining('777')]);
  expect((await world.person.list({})).items).toEqual([]);

  const { item } = await propose('News');
  expect(item).toMatchObject({ chatId: CHAT, destinationName: 'news' });
  expect((await world.draft('by its id')).destinationName).toBe('news');
  await propose('team');
  expect((await world.person.list({ target: 'news' })).items.map(({ chatId }) => chatId)).toEqual([CHAT, CHAT]);
  expect((await world.person.pause({ target: 'news' })).pauses).toMatchObject([{ target: `telegram:${CHAT}` }]);
  expect((await world.person.resume({ target: 'news' })).pauses).toEqual([]);
  await expect(world.person.pause({ target: 'nwes' })).rejects.toThrow('Did you mean "news"?');

  await world.set({ 'destinations.news.to': 'telegram:5' });
  expect((await world.item(item)).chatId).toBe(CHAT);
});

test('a pause and its audit rows say what the destination is called', async () => {
  const world = await startWorld({ settings: NAMES, roles: [] });
  await saveTitle(world.store, `telegram:${CHAT}`, 'Acme News');
  await world.person.pause({ target: `telegram:${CHAT}`, reason: 'wait' });
  expect((await world.person.status({})).pauses.map(describeScope)).toEqual([`news “Acme News” (telegram:${CHAT})`]);
  await world.person.resume({ target: 'news' });
  const causes = (await world.person.audit({})).rows.map(({ cause }) => cause);
  expect(causes).toContain(`paused news (telegram:${CHAT}): wait`);
  expect(causes).toContain(`resumed news (telegram:${CHAT})`);
});

test('empty lists of copies are no copies, on a chat too', async () => {
  const world = await startWorld({ settings: NAMES, roles: [] });
  const draft = { personality: 'writer', to: 'news', body: 'hello' };
  const { item } = await world.person.compose({ ...draft, cc: [], bcc: [] });
  expect([item.state, item.cc, item.bcc]).toEqual(['awaiting_approval', undefined, undefined]);
  await expect(world.person.compose({ ...draft, cc: ['a@example.com'] })).rejects.toThrow('no cc or bcc');
});

test.each(['café-news', 'новости', 'समाचार', '新闻'])('%s can be a name, dotted or indented', (name) => {
  for (const lines of [`destinations.${name}.to: telegram:5`, `destinations:\n  ${name}:\n    to: telegram:5`]) {
    expect(load({ 'config.yaml': lines })).toMatchObject({ problems: [], destinations: [{ name }] });
  }
});

test.each([
  ['destinations.news: telegram:5', 'Did you mean "destinations.news.to"?'],
  ['destination.news.to: telegram:5', 'Did you mean "destinations.news.to"?'],
  ['destinations.news.description: only this', 'destinations.news has no to'],
  ['destinations.news.to: -100123', 'must be one <platform>:<target>'],
  ['destinations.news.to: slack:#general', 'is not a Slack'],
  ['destinations.news.to telegram:5', 'no colon'],
  ['destinations.2nd.to: telegram:5', 'cannot be a name'],
  ['destinations.news.to: telegram:5\ndestinations.News.to: telegram:6', 'already set on line 1'],
])('%j is refused, with its line and its fix', (lines, message) => {
  expect(messagesOf(load({ 'config.yaml': `${lines}\n` }))).toContain(message);
});

test('titles come from each platform in the background, as one tame line, and are refreshed', async () => {
  const discord = await startDiscord({ names: { '100000000000000001': 'releases' } });
  onTestFinished(() => discord.close());
  const channels = { [CHAT]: { title: 'Acme”\n(slack:C1)\u202e' } };
  const world = await startWorld({
    settings: { ...NAMES, ...bot('discord.bots.0', 'dc', 'writer', { token: 'a.b.c', apiUrl: discord.url }) },
    standIns: { channels, names: { [SLACK_CHANNEL]: 'general', U0ANN: 'Ann Lee' } },
    windows: { lookUpMs: 10, titleMs: 100 },
  });
  const to = ['news', 'team', 'slack:U0ANN', 'discord:100000000000000001', 'slack:C0NOSCOPE'];
  const { item } = await world.agent.propose({ to, body: 'hello' });
  await eventually(async () =>
    expect((await world.person.list({ groupId: item.groupId })).items.map(destinationLabel)).toEqual([
      `news “Acme" (slack:C1)<U+202E>” (telegram:${CHAT})`,
      `team “#general” (slack:${SLACK_CHANNEL})`,
      '“Ann Lee” (slack:U0ANN)',
      '“#releases” (discord:100000000000000001)',
      'slack:C0NOSCOPE',
    ]),
  );
  channels[CHAT].title = 'Acme News';
  await world.until(item, { title: 'Acme News' });
  expect((await world.agent.destinations({})).destinations[0].title).toBe('Acme News');
});

test("a post that is claimed while its chat's @name is being linked does not overtake those queued under the name", async () => {
  const world = await startIdleWorld();
  const first = await world.approved('first', { target: '@example_news' });
  const second = await world.approved('second');
  const claim = await world.claim();
  await linkAlias(world.store, { alias: 'telegram:@example_news', target: `telegram:${CHAT}` });
  expect(await world.ledger.begin(claim)).toBeUndefined();
  for (const { id } of [first, second]) {
    const attempt = await world.open();
    expect(attempt.post.itemId).toBe(id);
    await world.ledger.settle(attempt, SENT);
  }
});

test('posts queued by @name and by id, before the link was known, keep one order and count as repeats', async () => {
  const world = await startWorld({ standIns: { channels: { [CHAT]: { username: 'acme_news' } } }, roles: [] });
  const rejected = await world.draft('no', byName);
  await world.person.decide({ id: rejected.id, decision: 'reject' });
  const waiting = await world.draft('waits', byName);
  const sent = ['1', '2', '3', '4', '5', '6'];
  for (const text of sent) await world.approved(text, '1256'.includes(text) ? byName : {});
  await world.start();

  await eventually(() => expect(texts(world)).toEqual(sent));
  expect((await world.draft('waits')).id).toBe(waiting.id);
  await expect(world.draft('no')).rejects.toMatchObject({ code: 'RECENTLY_REJECTED' });
  expect((await world.draft('3', byName)).repeats).toBeDefined();
  for (const target of [CHAT, '@acme_news', 'telegram:@ACME_NEWS'])
    expect((await world.person.list({ state: 'all', target })).items).toHaveLength(9);
  expect((await world.person.audit({ category: 'outbox.propose', target: CHAT })).rows).toHaveLength(9);
  const both = await world.agent.propose({ to: [`telegram:${CHAT}`, 'telegram:@acme_news'], body: 'once' });
  expect(both.items).toHaveLength(1);
});

test.each([
  ['@acme_news', CHAT],
  [CHAT, '@acme_news'],
])('a pause on %s, set before the link was known, holds a post to %s', async (paused, target) => {
  const world = await startWorld({ standIns: { channels: { [CHAT]: { username: 'acme_news' } } } });
  await world.person.pause({ target: `telegram:${paused}` });
  const item = await world.approved('held', { target });
  await eventually(async () => {
    const { items } = await world.person.list({ state: 'approved', target: `telegram:${paused}` });
    expect(items).toHaveLength(1);
  });
  await world.until(await world.approved('elsewhere', { target: '5' }), 'sent');
  expect(texts(world)).toEqual(['elsewhere']);
  await world.person.resume({ target: `telegram:${target}` });
  await world.until(item, 'sent');
});

test('trust covers both spellings, and does not follow an @name to another chat', async () => {
  const channels = { [CHAT]: { username: 'acme_news' }, '-100666': {} };
  const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };
  const world = await startWorld({ standIns: { channels }, files });
  await world.until(await world.approve(await world.draft('first', byName), { always: true }), 'sent');
  expect(await world.draft('by id')).toMatchObject({ rule: 'trusted', state: 'sent' });
  expect(await world.draft('by name', byName)).toMatchObject({ rule: 'trusted', state: 'sent' });

  [channels[CHAT], channels['-100666']] = [{}, { username: 'acme_news' }];
  expect(await world.draft('astray', byName)).toMatchObject({
    state: 'failed',
    failureReason: expect.stringContaining('is now -100666'),
  });
  expect((await world.draft('to the new owner', byName)).state).toBe('awaiting_approval');
  expect((await world.draft('to the old one')).rule).toBe('trusted');
  expect(texts(world)).toEqual(['first', 'by id', 'by name', 'to the old one']);
});

test("an agent's tools list its destinations, and draft for several at a time of its choosing", async () => {
  const world = await startWorld({ settings: NAMES, files: allow(`telegram:${CHAT}`, 'slack:*'), roles: [] });
  const run = (name, input) => AGENT_TOOLS[name].run(agentApi(world.agent, {}), input);
  expect(await run('list_destinations', {})).toBe(
    `news  telegram:${CHAT}  Public announcements\nteam  slack:${SLACK_CHANNEL}\nAny target that fits: slack:*`,
  );
  const sendAt = Date.now() + 3_600_000;
  const draft = { to: ['news', 'team'], platform: '', body: 'hello', sendAt: new Date(sendAt).toISOString() };
  expect((await run('send_message', draft)).match(/Queued for approval/g)).toHaveLength(2);
  expect((await world.person.list({})).items).toMatchObject([{ sendAt }, { sendAt }]);
});

test('a post that was stored under an @name just as its chat was found is not overtaken by one to the id', async () => {
  const world = await startWorld({ standIns: { channels: { [CHAT]: { username: 'acme_news' } } }, roles: [] });
  const { store } = world;
  const [alias, target] = ['telegram:@acme_news', `telegram:${CHAT}`];
  const first = await world.draft('first', byName);
  // What a host leaves behind if the draft arrives, or is approved, after it has listed the name's items.
  await store.run('link-alias', { alias, target, states: ['approved'] });
  await stopSeeking(store, alias);
  await markLookedUp(store, [alias, target], 'found', 60_000);
  await world.approve(first);
  // The name's own lane has to wait, so only the id's lane can notice.
  await store.read((redis) => redis.set(store.key('lane-wait:tg:@acme_news'), Date.now() + 60_000));
  await world.approved('second');
  await world.start();
  await eventually(() => expect(texts(world)).toEqual(['first', 'second']), 5000);
});
