// Only a reply to the bot's own question, by the approver who was asked, is taken as an edit or a reason.
import type { Api } from 'grammy';
import type { CallbackQuery, Message, Update } from 'grammy/types';
import { answerChatSearch } from '../../../../queues/cards/pairing.ts';
import { type MessageRef, nameOfMessage, readPrompt, savePrompt } from '../../../../queues/cards/records.ts';
import { clip } from '../../../../shared/describe.ts';
import { telegram } from '../../../../shared/platforms/telegram.ts';
import type { BackgroundTasks } from '../../../background-tasks.ts';
import { type Approver, approverOf, type ChatUser } from '../../../cards/approver.ts';
import { answerCommand, namesItem, readCommand } from '../../../cards/commands.ts';
import type { ItemDecision } from '../../../cards/decide.ts';
import { cardCallMs, type ListenerContext } from '../../../cards/messenger.ts';
import { reply } from '../../../cards/reply.ts';
import { type Ask, answerPairingCode, answerQuestion, answerTap, takesDraft } from '../../../cards/taps.ts';
import { withDeadline } from '../../../deadline.ts';
import { grammySignal } from '../client.ts';
import { typedDraft, typedReason, wasSplit } from './typed-text.ts';

export interface TelegramContext extends ListenerContext {
  api: Api;
  account: string;
  /** Aborts when this process must stop polling. */
  lost: AbortSignal;
  /** For calls that later updates need not wait for, and whose failure loses nothing. */
  tasks: BackgroundTasks;
}

const TOAST_LENGTH = 200;

const KEEP_MARKS = 'To keep marks such as ** or `, put the whole text between two lines of ```.';
const FORMATTED = `Nothing changed: Telegram turned part of that into formatting, and its marks are lost. Reply to the question again. ${KEEP_MARKS}`;
const TOO_LONG_TO_EDIT = 'Its source is too long for one message. Edit it in the web UI.';
const SPLIT = 'Nothing changed: Telegram split that into several messages. Edit a text this long in the web UI.';
const NOT_TEXT = 'Nothing changed: only text counts. Reply to the question again.';
const NOT_A_QUESTION =
  'Nothing changed. To edit or to give a reason, tap that button on the card and reply to its question.';

const userOf = ({ id, username }: CallbackQuery['from']): ChatUser => ({ id: String(id), username });

function refOf({ account }: TelegramContext, chat: { id: number }, messageId: number): MessageRef {
  return { account, chatId: String(chat.id), messageId: String(messageId) };
}

function say(context: TelegramContext, chatId: string, text: string, options: Parameters<Api['sendMessage']>[2] = {}) {
  return reply(context, (signal) => context.api.sendMessage(chatId, text, options, grammySignal(signal)));
}

async function ask(context: TelegramContext, user: ChatUser, { decision, ...words }: Ask): Promise<string> {
  // A plain draft can be copied from its card.
  const source = words.readAs && words.draft;
  const lines = [
    `${words.title}: ${words.about}`,
    `${words.question}\nReply to this message. ${words.explanation}`,
    takesDraft(decision) && KEEP_MARKS,
    source && `Your text is read as ${words.readAs}. Now it is:\n${source}`,
  ];
  const text = lines.filter(Boolean).join('\n\n');
  if (telegram.lengthOf(text) > telegram.maxLength) return TOO_LONG_TO_EDIT;
  const sent = await say(context, user.id, text, {
    entities: source ? [{ type: 'pre', offset: text.length - source.length, length: source.length }] : undefined,
    reply_markup: { force_reply: true },
    link_preview_options: { is_disabled: true },
  });
  if (!sent) return 'The question could not be sent. Tap again.';
  await savePrompt(context.store, nameOfMessage(refOf(context, { id: Number(user.id) }, sent.message_id)), decision);
  return 'Reply to the new message.';
}

async function handleTap(context: TelegramContext, { id, from, message, data = '' }: CallbackQuery): Promise<void> {
  const user = userOf(from);
  const tapped = message?.message_id ? refOf(context, message.chat, message.message_id) : undefined;
  const answer = await answerTap(context, { user, data, message: tapped, key: String(id) });
  const text = clip(answer.kind === 'ask' ? await ask(context, user, answer) : answer.message, TOAST_LENGTH);
  // The decision is stored. Telegram refuses a late toast, and the card tells the same.
  context.tasks.add(
    withDeadline(cardCallMs(context.store.windows), (signal) =>
      context.api.answerCallbackQuery(id, { text }, grammySignal(signal)),
    ),
  );
}

async function takeReply(
  context: TelegramContext,
  approver: Approver,
  message: Message,
  prompt: string,
  following: Update[],
) {
  const decision = await readPrompt<ItemDecision>(context.store, prompt);
  if (!decision) return NOT_A_QUESTION;
  if (message.text === undefined) return NOT_TEXT;
  if (wasSplit(message, following)) {
    // The other pieces may be replies too.
    await savePrompt(context.store, prompt);
    return SPLIT;
  }
  const words = takesDraft(decision) ? typedDraft(message) : typedReason(message);
  if (words === undefined) return FORMATTED;
  const key = `${context.account}:${message.chat.id}:${message.message_id}`;
  return (await answerQuestion(context, approver, decision, words, key)).message;
}

async function answerMessage(
  context: TelegramContext,
  message: Message,
  following: Update[],
): Promise<string | undefined> {
  const { from, chat, text = '', reply_to_message: repliedTo } = message;
  if (!from) return undefined;
  const user = userOf(from);
  const command = text.startsWith('/') ? readCommand(text) : undefined;
  // In a group, others would read the answer. Only an escalation's pause is taken there.
  if (chat.type !== 'private') {
    return command?.name === 'pause' && namesItem(command)
      ? answerCommand(context, user, String(chat.id), command)
      : undefined;
  }
  const paired = await answerPairingCode(context, user.id, text);
  if (paired) return paired;
  const prompt = repliedTo && nameOfMessage(refOf(context, chat, repliedTo.message_id));
  // An answer to a question may start like a command.
  if (command && !(prompt && (await readPrompt(context.store, prompt))))
    return answerCommand(context, user, user.id, command);
  const approver = prompt && (await approverOf(context, user));
  return approver ? takeReply(context, approver, message, prompt, following) : undefined;
}

/** A user shows the bot a chat by adding it there, by sending /start in a group, or by forwarding a channel's post. */
function chatShown({ my_chat_member: change, message }: Update) {
  if (change) return /^(member|administrator)$/.test(change.new_chat_member.status) ? change : undefined;
  if (message?.chat.type !== 'private') return /^\/start\b/.test(message?.text ?? '') ? message : undefined;
  const { from, forward_origin: origin } = message;
  return origin?.type === 'channel' ? { from, chat: origin.chat } : undefined;
}

export async function handleUpdate(context: TelegramContext, update: Update, following: Update[]) {
  const { callback_query, message } = update;
  if (callback_query) return handleTap(context, callback_query);
  const { from, chat } = chatShown(update) ?? {};
  if (from && chat && chat.type !== 'private') {
    const search = { bot: context.bot.key, user: String(from.id) };
    await answerChatSearch(context.store, search, { id: String(chat.id), title: chat.title });
  }
  const answer = message && (await answerMessage(context, message, following));
  if (answer)
    context.tasks.add(say(context, String(message.chat.id), answer, { link_preview_options: { is_disabled: true } }));
}
