// Who approves, and where the bot posts. The bot is listened to before its entry is in any file.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Chat } from '../../../queues/cards/pairing.ts';
import type { Outbox } from '../../../queues/outbox.ts';
import { NAME } from '../../../shared/config/named-destinations.ts';
import { folded } from '../../../shared/config/spelling.ts';
import { messageOf, OutboxError } from '../../../shared/errors.ts';
import { MINUTE, SECOND } from '../../../shared/limits.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';
import type { CardBot } from '../../../workers/cards/messenger.ts';
import { findChat, pair, type Wait } from '../../../workers/cards/pairing.ts';
import { isCardBot } from '../../../workers/cards/routing.ts';
import { withDeadline } from '../../../workers/deadline.ts';
import type { Adapter } from '../../../workers/platforms/adapter.ts';
import { openAdapter } from '../../../workers/platforms/open-adapter.ts';
import { withOutbox } from '../reach.ts';
import { CALL_MS } from './choose-bot.ts';
import { answer, matching, missingFlag, unusedName } from './dialogue.ts';
import type { Destination, Plan, Sender } from './plan.ts';

const WAIT_MS = 15 * MINUTE;
const LIST_AGAIN_MS = 3 * SECOND;
const USER_IDS = { telegram: /^[1-9]\d*$/, slack: /^[UW][A-Z0-9]+$/ };

function waitFor({ dialogue }: Plan, flag: string): Wait {
  if (!dialogue.cancelled) throw missingFlag(flag);
  return { timeoutMs: WAIT_MS, cancelled: dialogue.cancelled, onError: dialogue.warn };
}

function withBot<Result>({ config }: Plan, bot: CardBot, use: (outbox: Outbox) => Promise<Result>): Promise<Result> {
  const planned = { ...config, bots: new Map(config.bots).set(bot.key, bot) };
  return withOutbox((outbox) => use({ store: outbox.store, config: { ...outbox.config, current: () => planned } }));
}

function pairOwner(plan: Plan, bot: CardBot): Promise<string> {
  const { platform, key: botKey } = bot;
  const wait = waitFor(plan, '--owner');
  const onCode = (code: string, handle: string) =>
    plan.dialogue.say(
      platform === 'telegram'
        ? `To get drafts on your phone, open this link and press Start:\nhttps://t.me/${handle.slice(1)}?start=${code}`
        : `To get drafts in Slack, send ${handle} this code in a direct message: ${code}`,
    );
  return withBot(plan, bot, (outbox) => pair(outbox, { ...wait, platform, botKey, onCode }));
}

/** An owner that the config names is never replaced. */
async function chooseOwner(plan: Plan, bot: CardBot): Promise<string> {
  const { dialogue, flags, config, settings } = plan;
  const key = `channel_filter.${bot.platform}.ownerUserId`;
  const known = config.channelFilter[bot.platform]?.ownerUserId;
  if (known && known !== (flags.owner ?? known)) {
    throw new OutboxError('CONFLICT', `${key} is already ${known}. Leave out --owner, and add people with ethos pair.`);
  }
  if (known) {
    if (bot.platform === 'telegram' && !config.bots.has(bot.key)) dialogue.say('Open the new bot, and press Start.');
    return known;
  }
  const owner = await answer(dialogue, flags.owner ?? (await pairOwner(plan, bot)), {
    flag: '--owner',
    message: 'Who approves?',
    problem: matching(USER_IDS[bot.platform], "That is not a person's id, such as 123456789 or U0123ABC."),
  });
  settings[key] = owner;
  dialogue.say(`${bot.platform}:${owner} approves.`);
  return owner;
}

async function awaitTelegramChat(plan: Plan, bot: CardBot, owner: string): Promise<Chat> {
  const wait = waitFor(plan, '--chat');
  const onOpen = () =>
    plan.dialogue.say(
      'Now add the bot to your group, or to your channel as an administrator.\n' +
        "If it is there already, send /start@<its name> in the group, or forward it one of the channel's posts.",
    );
  const chat = await withBot(plan, bot, (outbox) => findChat(outbox, bot, owner, { ...wait, onOpen }));
  if (chat) return chat;
  throw new OutboxError('NOT_FOUND', 'The bot was added to no chat. Run setup again, or give the id with --chat.');
}

async function pickChat(plan: Plan, adapter: Adapter): Promise<Chat> {
  const { cancelled } = waitFor(plan, '--chat');
  const list = async () =>
    (await withDeadline(CALL_MS, (signal) => adapter.listChats?.(signal)).catch((error) => {
      const fix = "On Slack the list needs channels:read and groups:read. Or give the channel's id with --chat.";
      throw new OutboxError('UNAVAILABLE', `The channels cannot be listed: ${messageOf(error)}\n${fix}`);
    })) ?? [];
  let chats = await list();
  if (chats.length === 0) plan.dialogue.say('The bot is in no channel yet. Invite it to one, and it will show here.');
  while (chats.length === 0) chats = await sleep(LIST_AGAIN_MS, undefined, { signal: cancelled }).then(list);
  const choices = chats.map(({ id, title }) => ({ value: id, label: title }));
  const chosen = await plan.dialogue.choose('--chat', 'Which channel?', choices);
  return chats.find(({ id }) => id === chosen) as Chat;
}

async function checkChat({ platform }: Sender['bot'], adapter: Adapter, id: string): Promise<Chat> {
  const slip = /^[^\s*,]+$/.test(id) ? FACTS[platform].addressProblem({ chatId: id }) : 'Give one id.';
  const reach = slip ? undefined : await withDeadline(CALL_MS, (signal) => adapter.reach?.(id, signal));
  const problem = reach?.kind === 'refused' ? reach.cause : slip;
  if (problem) throw new OutboxError('INVALID_INPUT', `--chat: ${problem}`);
  return { id, title: id };
}

async function chooseName({ dialogue, flags, config, settings }: Plan, platform: string, chat: Chat): Promise<string> {
  const known = config.destinations.find((one) => one.platform === platform && one.target === chat.id)?.name;
  if (known && known === (flags.name ?? known)) return known;
  const isTaken = (name: string) => config.destinations.some((one) => folded(one.name) === folded(name));
  const words = chat.title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  const fromTitle = words.slice(0, 3).join('-').slice(0, 40);
  const name = await answer(dialogue, flags.name, {
    flag: '--name',
    message: `What should agents call ${chat.title}?`,
    suggestion: unusedName(NAME.test(fromTitle) ? fromTitle : 'news', isTaken),
    problem(name) {
      if (isTaken(name)) return 'Another destination has that name.';
      return NAME.test(name) ? undefined : 'Start with a letter, and go on with letters, digits, "-" and "_".';
    },
  });
  settings[`destinations.${name}.to`] = `${platform}:${chat.id}`;
  return name;
}

export async function chooseDestination(plan: Plan, sender: Sender): Promise<Destination> {
  const { bot } = sender;
  const owner = isCardBot(bot) ? await chooseOwner(plan, bot) : undefined;
  const adapter = await openAdapter(bot);
  function find(): Promise<Chat> {
    if (plan.flags.chat !== undefined) return checkChat(bot, adapter, plan.flags.chat.trim());
    return bot.platform === 'telegram' && owner ? awaitTelegramChat(plan, bot, owner) : pickChat(plan, adapter);
  }
  const chat = await find().finally(adapter.close);
  return { ...sender, chatId: chat.id, name: await chooseName(plan, bot.platform, chat) };
}
