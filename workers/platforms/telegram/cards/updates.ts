// Only a reply to the bot's own question, by the approver who was asked, is taken as an edit or a reason.
import type { Api } from 'grammy';
import type { CallbackQuery, Message, Update } from 'grammy/types';
import { answerPairing } from '../../../../queues/cards/pairing.ts';
import { type Place, readPrompt, savePrompt } from '../../../../queues/cards/records.ts';
import { clip, destinationOf } from '../../../../shared/describe.ts';
import { SECOND } from '../../../../shared/limits.ts';
import { abortableSleep } from '../../../abortable-sleep.ts';
import { type Desk, isApprover, type Person } from '../../../cards/decide.ts';
import { cardCallMs, type Troubles } from '../../../cards/messenger.ts';
import { pairedMessage } from '../../../cards/pairing.ts';
import { type Asking, QUESTIONS } from '../../../cards/questions.ts';
import { type Ask, answerQuestion, answerTap } from '../../../cards/taps.ts';
import { withDeadline } from '../../../deadline.ts';
import { grammySignal, telegramFailure } from '../client.ts';
import { typedDraft, typedReason, wasSplit } from './reply.ts';

export interface TelegramDesk extends Desk {
  api: Api;
  account: string;
  troubles: Troubles;
  /** Aborts when this process must stop polling. */
  lost: AbortSignal;
  /** For a call that later updates need not wait for, and whose failure loses nothing. */
  meanwhile(call: Promise<unknown>): void;
}

const TOAST_LENGTH = 200;
const BRIEF_WAIT_MS = 3 * SECOND;

const KEEP_MARKS = 'To keep marks such as ** or `, put the whole text between two lines of ```.';
const FORMATTED = `Nothing changed: Telegram turned part of that into formatting, which a post does not carry. Reply to the question again. ${KEEP_MARKS}`;
const SPLIT = 'Nothing changed: Telegram split that into several messages. Edit a text this long in the web UI.';
const NOT_TEXT = 'Nothing changed: only text counts. Reply to the question again.';
const NOT_A_QUESTION =
  'Nothing changed. To edit or to give a reason, tap that button on the card and reply to its question.';

const personOf = ({ id, username }: CallbackQuery['from']): Person => ({ id: String(id), username });

function placeOf({ account }: TelegramDesk, chat: { id: number }, messageId: number): Place {
  return { account, chatId: String(chat.id), messageId: String(messageId) };
}

/** Gives nothing if it failed. A burst of cards can use up the chat's allowance, so one short 429 is waited out. */
async function say(desk: TelegramDesk, chatId: string, text: string, options: Parameters<Api['sendMessage']>[2] = {}) {
  for (let mayWait = true; ; mayWait = false) {
    try {
      return await withDeadline(cardCallMs(desk.store.windows), (signal) =>
        desk.api.sendMessage(chatId, text, options, grammySignal(signal)),
      );
    } catch (error) {
      const failure = telegramFailure(error);
      const waitMs = (failure.kind === 'not_sent' && failure.retryAfterMs) || Number.POSITIVE_INFINITY;
      if (!mayWait || waitMs > BRIEF_WAIT_MS) return void desk.troubles.report(failure.cause);
      await abortableSleep(waitMs, desk.lost);
    }
  }
}

async function ask(desk: TelegramDesk, person: Person, { question, item }: Ask): Promise<string> {
  const { title, asks, effect } = QUESTIONS[question.action];
  const lines = [
    `${title}: ${item.id}, revision ${item.revision}, for ${destinationOf(item)}`,
    `Reply to this message with ${asks}. ${effect}`,
    ...(question.action === 'edit' ? [KEEP_MARKS] : []),
  ];
  const sent = await say(desk, person.id, lines.join('\n\n'), { reply_markup: { force_reply: true } });
  if (!sent) return 'The question could not be sent. Tap again.';
  await savePrompt(desk.store, placeOf(desk, { id: Number(person.id) }, sent.message_id), question);
  return `Reply with ${asks}.`;
}

async function handleTap(desk: TelegramDesk, { id, from, message, data = '' }: CallbackQuery): Promise<void> {
  const person = personOf(from);
  const place = message?.message_id ? placeOf(desk, message.chat, message.message_id) : undefined;
  const answer = await answerTap(desk, { person, data, place, key: String(id) });
  const text = clip(answer.kind === 'ask' ? await ask(desk, person, answer) : answer.message, TOAST_LENGTH);
  // The decision is stored. Telegram refuses a late toast, and the card tells the same.
  desk.meanwhile(
    withDeadline(cardCallMs(desk.store.windows), (signal) =>
      desk.api.answerCallbackQuery(id, { text }, grammySignal(signal)),
    ),
  );
}

async function takeReply(desk: TelegramDesk, person: Person, message: Message, place: Place, following: Update[]) {
  const question = await readPrompt<Asking>(desk.store, place);
  if (!question) return NOT_A_QUESTION;
  if (message.text === undefined) return NOT_TEXT;
  if (wasSplit(desk, message, following)) {
    // The other pieces may be replies too.
    await savePrompt(desk.store, place);
    return SPLIT;
  }
  const words = question.action === 'edit' ? typedDraft(message) : typedReason(message);
  if (words === undefined) return FORMATTED;
  const key = `${desk.account}:${message.chat.id}:${message.message_id}`;
  return (await answerQuestion(desk, person, question, words, key)).message;
}

async function answerMessage(desk: TelegramDesk, message: Message, following: Update[]): Promise<string | undefined> {
  const { from, chat, text = '', reply_to_message: repliedTo } = message;
  if (!from || chat.type !== 'private') return undefined;
  const person = personOf(from);
  if (await answerPairing(desk.store, 'telegram', text, person.id)) return pairedMessage(person.id);
  if (!repliedTo || !isApprover(desk, person)) return undefined;
  return takeReply(desk, person, message, placeOf(desk, chat, repliedTo.message_id), following);
}

export async function handleUpdate(desk: TelegramDesk, { callback_query, message }: Update, following: Update[]) {
  if (callback_query) return handleTap(desk, callback_query);
  const answer = message && (await answerMessage(desk, message, following));
  if (answer) desk.meanwhile(say(desk, String(message.chat.id), answer));
}
