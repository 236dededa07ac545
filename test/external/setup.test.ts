import { once } from 'node:events';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startDiscord } from '../../infra/stand-ins/discord.ts';
import { startSlack } from '../../infra/stand-ins/slack.ts';
import { addSocketMode } from '../../infra/stand-ins/slack-socket.ts';
import { startTelegram } from '../../infra/stand-ins/telegram.ts';
import { loadConfig } from '../../shared/config/load-config.ts';
import { freePort } from '../support/free-port.ts';
import { runEthos } from '../support/run-ethos.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { atTerminal, CTRL_C, DOWN } from '../support/terminal.ts';
import { CHAT, eventually, startWorld, TELEGRAM_TOKEN, UNGATED } from '../support/world.ts';

const OWNER = { id: 1001 };
const CODE = /pair-[0-9a-f]{10}/;

function startSetup(standIn) {
  onTestFinished(() => standIn.close());
  const stateDir = scratchFolder();
  const env = { ETHOS_STATE_DIR: stateDir };
  return { stateDir, env, terminal: atTerminal(['setup', '--api-url', standIn.url, '--port', '0'], env) };
}

function addBot(telegram, from, id, title, status = 'administrator') {
  const chat = { id: Number(id), type: 'supergroup', title };
  telegram.push(TELEGRAM_TOKEN, { my_chat_member: { from, chat, new_chat_member: { status } } });
}

async function pastedBlock(terminal) {
  const [block] = await terminal.shows(/^\{.*?^\}/ms);
  return JSON.parse(block).mcpServers.outbox.env;
}

const postsTo = (standIn, chatId) => standIn.posts.filter((post) => post.chatId === chatId);

async function approveOnTelegram(telegram, chatId) {
  const buttonOf = (post) => post.message.reply_markup?.inline_keyboard[0][0];
  const isCard = (post) => post.text.includes(chatId) && buttonOf(post)?.text.includes('Approve');
  await eventually(() => expect(postsTo(telegram, '1001').some(isCard)).toBe(true), 40_000);
  const card = telegram.posts.find(isCard);
  expect(postsTo(telegram, chatId)).toEqual([]);
  telegram.tap(OWNER, card, buttonOf(card).callback_data);
}

test('Telegram: from an empty directory to a tap and a post, and then a second destination', async () => {
  const telegram = await startTelegram({ rateLimits: false });
  const { stateDir, env, terminal } = startSetup(telegram);
  await terminal.answer('Where should');
  await terminal.answer('Paste the bot', TELEGRAM_TOKEN);
  telegram.write(TELEGRAM_TOKEN, OWNER, { text: `/start ${(await terminal.shows(CODE))[0]}` });
  await terminal.shows(/Now add the bot/);
  addBot(telegram, OWNER, CHAT, 'Acme News');
  addBot(telegram, { id: 1003 }, '-1005', "A stranger's");
  addBot(telegram, OWNER, '-1006', 'Removed', 'left');
  await terminal.answer('What should agents call Acme News');
  await terminal.answer('Anything else', `${DOWN} `);
  await terminal.answer('After how many days', '30');
  const agent = await pastedBlock(terminal);
  await approveOnTelegram(telegram, CHAT);
  await terminal.shows(/Message sent.*ethos service install/s);

  expect(terminal.answers).toBeLessThanOrEqual(6);
  expect(postsTo(telegram, CHAT)).toMatchObject([{ text: expect.stringContaining('test post') }]);
  expect(terminal.screen()).not.toContain('test-token');
  expect(readFileSync(join(stateDir, 'config.yaml'), 'utf8')).not.toContain('test-token');
  expect(statSync(join(stateDir, 'secrets/telegram/token')).mode & 0o777).toBe(0o600);
  expect(loadConfig(stateDir, {})).toMatchObject({ problems: [], retention: { days: 30 } });
  expect((await runEthos(['send', 'acme-news', 'Hi', '--json'], agent)).json.item).toMatchObject({ chatId: CHAT });

  const again = atTerminal(['setup'], env);
  await again.answer('Where should');
  await again.shows(/Now add the bot/);
  const origin = { type: 'channel', chat: { id: -1007, type: 'channel', title: 'Beta' } };
  telegram.write(TELEGRAM_TOKEN, OWNER, { text: 'An old post', forward_origin: origin });
  await again.answer('What should agents call Beta', 'Acme_News');
  await again.shows(/Another destination has that name/);
  await again.answer('What should agents call Beta');
  await again.answer('Anything else');
  await again.shows(/The key writer-agent can post there too/);
  await approveOnTelegram(telegram, '-1007');
  expect(await again.exited).toBe(0);
  expect(postsTo(telegram, '-1007')).toHaveLength(1);

  terminal.press(CTRL_C);
  expect(await terminal.exited).toBe(0);
});

test('Slack: from an empty directory to a tap and a post', async () => {
  const slack = await startSlack({ rateLimits: false, pageSize: 1, names: { C01: 'general', C02: 'launches' } });
  const people = addSocketMode(slack);
  const { terminal } = startSetup(slack);
  await terminal.answer('Where should', DOWN);
  await terminal.answer('Paste the bot', 'xoxb-test-token');
  await terminal.answer('Paste an app-level', 'xapp-test-token');
  await people.write({ id: 'U1001' }, (await terminal.shows(CODE))[0]);
  await terminal.answer('Which channel', DOWN);
  await terminal.answer('What should agents call #launches');
  await terminal.answer('Anything else');
  await pastedBlock(terminal);
  const buttonsOf = (post) => post.message.blocks?.find(({ type }) => type === 'actions')?.elements;
  await eventually(() => expect(postsTo(slack, 'U1001').some(buttonsOf)).toBe(true), 40_000);
  const card = slack.posts.find(buttonsOf);
  expect(postsTo(slack, 'C02')).toEqual([]);
  await people.click({ id: 'U1001' }, card, buttonsOf(card)[0].value);
  await terminal.shows(/Message sent/);

  expect(terminal.answers).toBeLessThanOrEqual(6);
  expect(postsTo(slack, 'C02')).toHaveLength(1);
  expect(terminal.screen()).not.toContain('test-token');
  terminal.press(CTRL_C);
  expect(await terminal.exited).toBe(0);
});

test('Discord: the channel comes from a list, and the test draft waits in the pane', async () => {
  const discord = await startDiscord({ names: { '100000000000000001': 'news' } });
  const { env, terminal } = startSetup(discord);
  await terminal.answer('Where should', DOWN + DOWN);
  await terminal.answer('Paste the bot', 'test-token');
  await terminal.answer('Which channel');
  await terminal.answer('What should agents call #news');
  await terminal.answer('Anything else');
  await terminal.shows(/waits in the pane\. Open http:\/\/127/);
  const [{ id }] = (await runEthos(['outbox', 'list', '--all', '--json'], env)).json.items;
  await eventually(async () =>
    expect((await runEthos(['outbox', 'approve', id, '--revision', '1'], env)).code).toBe(0),
  );
  await terminal.shows(/Message sent/);
  expect(postsTo(discord, '100000000000000001')).toHaveLength(1);
});

test.each(['a wait', 'a question'])('Ctrl-C during %s writes no config and no token', async (during) => {
  const telegram = await startTelegram();
  const { stateDir, terminal } = startSetup(telegram);
  await terminal.answer('Where should');
  await terminal.answer('Paste the bot', 'two words');
  await terminal.shows(/no token has/);
  await terminal.answer('Paste the bot', TELEGRAM_TOKEN);
  const [code] = await terminal.shows(CODE);
  if (during === 'a question') {
    telegram.write(TELEGRAM_TOKEN, OWNER, { text: code });
    await terminal.shows(/Now add the bot/);
    telegram.write(TELEGRAM_TOKEN, OWNER, { text: '/start@bot', chat: { id: -5, type: 'group', title: 'Team' } });
    await terminal.shows(/What should agents call Team/);
  }
  terminal.press(CTRL_C);
  expect(await terminal.exited).toBe(130);
  expect(readdirSync(stateDir)).toEqual(['outbox']);
});

test('a personality whose posts need no approval gets no test draft', async () => {
  const world = await startWorld({ files: { 'personalities/writer/config.yaml': UNGATED } });
  const flags = ['--platform', 'telegram', '--owner', '1001', '--chat', CHAT, '--name', 'news', '--port', '0'];
  const terminal = atTerminal(['setup', ...flags], world.env);
  await terminal.answer('Anything else');
  await terminal.shows(/There is no test draft: a post by writer to news needs no approval/);
  expect(world.telegram.posts).toEqual([]);
});

test("Slack's app-level token is tried, and asked for again if it is refused", async () => {
  const slack = await startSlack();
  addSocketMode(slack);
  const { terminal } = startSetup(slack);
  await terminal.answer('Where should', DOWN);
  await terminal.answer('Paste the bot', 'xoxb-test-token');
  await terminal.answer('Paste an app-level', 'xoxb-test-token');
  await terminal.shows(/not_allowed_token_type.*connections:write/);
  await terminal.answer('Paste an app-level', 'xapp-test-token');
  await terminal.shows(CODE);
  expect(terminal.screen()).not.toContain('test-token');
});

test('a token that is pasted too early is neither shown nor kept', async () => {
  const token = `7654321:AA${'x'.repeat(33)}`;
  const world = await startWorld({ roles: [] });
  const terminal = atTerminal(['setup', '--platform', 'telegram', '--token-file', '/dev/null'], world.env);
  await terminal.answer('writer has a bot there already', token);
  await terminal.shows(/looks like a Telegram bot token/);
  await terminal.shows(/◆ +writer has a bot there already/);
  expect(terminal.screen()).not.toContain('7654321');

  // While no question is open.
  const telegram = await startTelegram();
  const waiting = startSetup(telegram).terminal;
  await waiting.answer('Where should');
  await waiting.answer('Paste the bot', TELEGRAM_TOKEN);
  await waiting.shows(CODE);
  waiting.press(token + CTRL_C);
  expect(await waiting.exited).toBe(130);
  expect(waiting.screen()).not.toContain('7654321');
});

test('when the port is in use, it asks for another', async () => {
  const other = createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void other.close());
  await once(other, 'listening');
  const [taken, free] = [other.address().port, await freePort()];
  const world = await startWorld({ roles: [], files: { 'personalities/writer/config.yaml': UNGATED } });
  const flags = ['--platform', 'telegram', '--owner', '1001', '--chat', CHAT, '--name', 'news', '--port', taken];
  const terminal = atTerminal(['setup', ...flags], world.env);
  await terminal.answer('Anything else');
  await terminal.answer(`Another program uses port ${taken}`, free);
  await terminal.shows(new RegExp(`ethos service install --port ${free}`));
  expect(terminal.screen()).not.toContain('EADDRINUSE');
});
