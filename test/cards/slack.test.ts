import { expect, test, vi } from 'vitest';
import { unavailable } from '../../queues/connection.ts';
import { eventually } from '../support/world.ts';
import { APPROVE, notices, startChats } from './chats.ts';

const CARDS_ONLY = { roles: ['cards'] };
const connected = ({ people }, count = 1) => eventually(() => expect(people.connections.size).toBe(count));

test('the edit form holds the exact draft, and a refusal keeps it open', async () => {
  const { world, chat } = await startChats('slack', CARDS_ONLY);
  const text = `a & <b> 🚀\n${'&'.repeat(1000)}`;
  const item = await chat.draft(text);
  const view = await chat.question(await chat.card(), '✏️ Edit');
  expect(view.blocks.at(-1).element.initial_value).toBe(text);
  expect(await chat.answer(chat.owner, view, '  ')).toMatch(/empty/);
  expect(await chat.answer(chat.stranger, view, 'mine')).toMatch(/^Only the operator/);
  for (const _ of ['submitted', 'replayed']) expect(await chat.answer(chat.owner, view, 'new')).toBeUndefined();
  expect((await world.item(item)).revision).toBe(2);
});

test('a draft that is longer than a form is not cut to fit it', async () => {
  const { chat } = await startChats('slack', CARDS_ONLY);
  await chat.draft('x'.repeat(3001));
  const card = await chat.card();
  expect(chat.draftOn(card)).toBe('x'.repeat(3001));
  expect(await chat.refusalOf(card, chat.dataOf(card, '✏️ Edit'))).toMatch(/Edit it in the web UI/);
  expect(chat.people.views).toEqual([]);
});

test('a click that could not be stored says so, and works the next time', async () => {
  const { world, chat } = await startChats('slack', CARDS_ONLY);
  const item = await chat.draft();
  const card = await chat.card();
  vi.spyOn(world.store, 'commit').mockRejectedValueOnce(unavailable('Redis is not reachable'));
  expect(await chat.refusalOf(card, chat.dataOf(card, APPROVE))).toMatch(/unavailable.*Try again/);
  await chat.tap(card, APPROVE);
  expect((await world.item(item)).state).toBe('approved');
});

test('odd envelopes and chatter are acknowledged and change nothing', async () => {
  const { world, chat } = await startChats('slack', CARDS_ONLY);
  const item = await chat.draft();
  for (const payload of [null, 'text', { type: 'block_actions' }]) await chat.people.send('interactive', payload);
  await chat.people.write(chat.owner, `approve obx:a:${item.id}:1`);
  expect(await world.item(item)).toMatchObject({ state: 'awaiting_approval', round: 1 });
});

test('the connection comes back after a refresh, an outage and a refused token', async () => {
  const { world, chat } = await startChats('slack', CARDS_ONLY);
  const item = await chat.draft();
  const card = await chat.card();
  await connected(chat);
  world.slack.failWith(({ method }) => (method === 'apps.connections.open' ? { kind: 'bad-token' } : undefined));
  chat.people.refresh()();
  await eventually(async () => expect(await notices(world)).toMatch(/invalid_auth.*appToken/));
  world.slack.failWith();
  await connected(chat);
  await world.slack.stopListening();
  await eventually(async () => expect(await notices(world)).toMatch(/ECONNREFUSED/));
  await world.slack.resumeListening();
  await chat.tap(card, APPROVE);
  await world.until(item, 'approved');
  await eventually(async () => expect(await notices(world)).toBe(''));
  await world.gateway.stop();
  await connected(chat, 0);
});

test.each(['warning', 'refresh_requested'])(
  'no click is lost while Slack refreshes the connection (%s)',
  async (reason) => {
    const { world, chat } = await startChats('slack', CARDS_ONLY);
    const items = [await chat.draft('during'), await chat.draft('after')];
    const cards = [await chat.card(1), await chat.card(2)];
    await connected(chat);
    let open;
    const until = new Promise((resolve) => {
      open = resolve;
    });
    world.slack.failNext({ kind: 'delay', until }, 'apps.connections.open');
    const reconnecting = world.slack.nextRequest(({ method }) => method === 'apps.connections.open');
    const closeOld = chat.people.refresh(reason);
    await reconnecting;
    await chat.tap(cards[0], APPROVE);
    open();
    await connected(chat, 2);
    closeOld();
    await chat.tap(cards[1], APPROVE);
    for (const item of items) await world.until(item, 'approved');
    await connected(chat);
  },
);

test('an app with no appToken says so in status', async () => {
  const { world } = await startChats('slack', { ...CARDS_ONLY, settings: { 'slack.apps.0.appToken': undefined } });
  await eventually(async () => expect(await notices(world)).toMatch(/there is no appToken/));
});
