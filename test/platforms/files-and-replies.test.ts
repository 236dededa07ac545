// Files and replies from the proposal to the ledger, through a running gateway.
import { expect, test } from 'vitest';
import { readSlack } from '../../infra/stand-ins/slack.ts';
import { DAY } from '../../shared/limits.ts';
import { pdf, png } from '../support/sample-files.ts';
import { bot, CHAT, SLACK_CHANNEL, startWorld, UNGATED } from '../support/world.ts';
import { standInFor } from './rig.ts';

const ON_SLACK = { platform: 'slack', target: SLACK_CHANNEL };

async function attach(world, ...contents) {
  const uploads = contents.map((content, n) => world.agent.upload({ name: `file-${n}`, content }));
  return (await Promise.all(uploads)).map(({ file }) => ({ id: file.id }));
}

const attemptsOf = async (world, { id }) => (await world.person.show({ id })).attempts;

test('an album and a document are two attempts, and a refusal of the second does not repeat the first', async () => {
  const world = await startWorld();
  world.telegram.failNext({ kind: 'error' }, 'sendDocument');
  const item = await world.approved('Q1', { attachments: await attach(world, png(4, 3), png(5, 3), pdf()) });
  const { id, revision } = await world.until(item, { state: 'failed', partsSent: 1 });
  await world.person.retry({ id, revision });
  expect((await world.until(item, 'sent')).receipt.messageIds).toEqual(['1', '2']);
  expect(world.telegram.posts.map(({ files }) => files[0].sha256)).toEqual(item.attachments.map((one) => one.sha256));
  expect((await attemptsOf(world, item)).map(({ outcome }) => outcome)).toEqual(['sent', 'refused', 'sent']);
});

test('damaged or missing bytes fail the item before any attempt, even at its text', async () => {
  const world = await startWorld();
  const damages = {
    'do not match': (redis, key) => redis.lset(key, 0, pdf(100, 9)),
    'no longer in the store': (redis, key) => redis.del(key),
  };
  for (const [seed, [cause, damage]] of Object.entries(damages).entries()) {
    const attachments = await attach(world, pdf(100, seed));
    const draft = await world.draft('a'.repeat(2000), { attachments });
    await world.store.read((redis) => damage(redis, world.store.key(`file-pieces:${attachments[0].id}`)));
    expect(JSON.stringify(await world.until(await world.approve(draft), 'failed'))).toContain(cause);
    expect(await attemptsOf(world, draft)).toEqual([]);
  }
  expect(world.telegram.posts).toEqual([]);
});

test('a lost answer to a post with a file is settled on Slack, Discord and a Telegram channel, with one copy', async () => {
  const { standIn: discord, chats, credentials } = await standInFor('discord');
  const world = await startWorld({
    settings: { ...bot('discord.bots.0', 'dc', 'writer', credentials), 'channel_filter.telegram.ownerUserId': 4242 },
  });
  const attachments = await attach(world, pdf());
  // An upload shows nothing, so a lost answer to one is no attempt.
  world.slack.failNext({ kind: 'reset', stored: true }, 'upload');
  const cases = [
    [world.slack, 'files.completeUploadExternal', ON_SLACK, { settledBy: 'read-back' }],
    [world.telegram, 'sendDocument', { target: '@example_news' }, { settledBy: 'read-back' }],
    [discord, 'createMessage', { platform: 'discord', target: chats[0] }, { resend: 'replay', number: 2 }],
  ];
  for (const [standIn, method, to, settled] of cases) {
    const inChat = () => standIn.posts.filter(({ chatId }) => chatId === to.target);
    standIn.failWith((request) =>
      request.method === method && request.chatId === to.target && inChat().length === 0
        ? { kind: 'reset', stored: true }
        : undefined,
    );
    const item = await world.until(await world.approved('**Q1**', { ...to, format: 'markdown', attachments }), 'sent');
    expect(inChat()).toMatchObject([{ messageId: item.receipt.messageId }]);
    expect((await attemptsOf(world, item)).at(-1)).toMatchObject({ number: 1, ...settled });
  }
});

test("a Telegram channel's read-back takes no message with other formatting or another file for the post", async () => {
  const world = await startWorld({ settings: { 'channel_filter.telegram.ownerUserId': 4242 }, roles: ['publisher'] });
  const attachments = await attach(world, pdf());
  const cases = [
    ['@first_channel', { format: 'markdown' }, { text: 'Q1' }],
    [
      '@second_channel',
      { format: 'markdown', attachments },
      {
        caption: 'Q1',
        caption_entities: [{ type: 'bold', offset: 0, length: 2 }],
        document: { file_name: 'other.pdf', file_size: 100 },
      },
    ],
  ];
  for (const [target, fields, lookalike] of cases) {
    world.telegram.postByHand(target, lookalike);
    world.telegram.failNext({ kind: 'reset' });
    // The search goes on to the next id only if the lookalike was not taken.
    const passed = world.telegram.nextRequest(({ body }) => body.from_chat_id && body.message_id === 3);
    const item = await world.approved('**Q1**', { target, ...fields });
    await passed;
    expect((await world.item(item)).state).toBe('unconfirmed');
  }
});

test('a WhatsApp post that is too old to be quoted is refused as a parent', async () => {
  const { chats, credentials } = await standInFor('whatsapp');
  const world = await startWorld({ settings: bot('whatsapp.0', 'wa', 'writer', credentials) });
  const to = { platform: 'whatsapp', target: chats[0] };
  const { id } = await world.until(await world.approved('Any news?', to), 'sent');
  expect((await world.draft('Yes', { ...to, inReplyTo: id })).inReplyTo).toBe(id);
  world.shift(31 * DAY);
  await expect(world.draft('Still yes', { ...to, inReplyTo: id })).rejects.toThrow('over 30 days old');
});

test('a reply answers one of its own sent items, and any other parent is refused at propose', async () => {
  const world = await startWorld({
    standIns: { forums: { [CHAT]: ['7'] } },
    settings: ({ telegram }) => bot('telegram.bots.1', 'other', 'scout', { token: '7:x', apiRoot: telegram.url }),
    files: { 'messaging.json': '{"writer":["*"],"scout":["*"]}', 'personalities/scout/config.yaml': UNGATED },
  });
  const parent = await world.until(await world.approved('Any news?'), 'sent');
  await world.until(await world.approved('Yes. '.repeat(1000), { inReplyTo: parent.id }), 'sent');
  expect(world.telegram.posts.map(({ replyTo }) => replyTo)).toEqual([undefined, parent.receipt.messageId, undefined]);

  const scout = world.as({ name: 'key:scout', role: 'agent', personalities: ['scout'] });
  const foreign = (await scout.propose({ platform: 'telegram', target: CHAT, body: 'Mine' })).item;
  for (const [fields, message] of [
    [{ inReplyTo: 'obx_0000000000000000' }, "is not one of writer's items"],
    [{ inReplyTo: foreign.id }, "is not one of writer's items"],
    [{ inReplyTo: (await world.draft('Waiting')).id }, 'only a sent post'],
    [{ inReplyTo: parent.id, target: '-100999' }, 'the same chat'],
    [{ inReplyTo: parent.id, thread: '7' }, 'is in no thread'],
    [{ inReplyTo: parent.id, ...ON_SLACK }, 'is not a post on Slack'],
    [{ inReplyTo: '12.5' }, 'a Telegram message id'],
    [{ inReplyTo: '42', ...ON_SLACK }, 'a Slack message timestamp'],
  ]) {
    await expect(world.draft('No', fields)).rejects.toMatchObject({
      code: 'INVALID_INPUT',
      message: expect.stringContaining(message),
    });
  }
});

test("every part of a Slack reply goes to the parent's thread, and is found there after a lost answer", async () => {
  const world = await startWorld();
  const root = await world.until(await world.approved('Any news?', ON_SLACK), 'sent');
  const answer = await world.until(await world.approved('Soon', { ...ON_SLACK, inReplyTo: root.id }), 'sent');
  world.slack.failNext({ kind: 'reset', stored: true });
  const fields = { ...ON_SLACK, inReplyTo: answer.id, attachments: await attach(world, png()) };
  await world.until(await world.approved('See example.com', fields), 'sent');
  const thread = root.receipt.messageId;
  expect(world.slack.posts.slice(1).map((post) => [readSlack(post).text, post.threadId])).toEqual([
    ['Soon', thread],
    ['See example.com', thread],
    ['', thread],
  ]);
  const elsewhere = await world.approved('No', { ...ON_SLACK, inReplyTo: thread, thread: '1700000000.000100' });
  await world.until(elsewhere, 'failed');
  expect(world.slack.posts).toHaveLength(4);
});
