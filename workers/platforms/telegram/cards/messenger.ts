import { GrammyError } from 'grammy';
import type { MessageEntity } from 'grammy/types';
import type { HeldBot } from '../../../../shared/config/config.ts';
import { telegram } from '../../../../shared/platforms/telegram.ts';
import { isPhoto } from '../../../../shared/platforms/telegram-files.ts';
import { backgroundTasks } from '../../../background-tasks.ts';
import type { Card, CardFormat } from '../../../cards/card.ts';
import type { Messenger } from '../../../cards/messenger.ts';
import { boxesOf, styledRuns } from '../../../cards/shown-text.ts';
import { grammySignal, telegramClient, telegramFailure, webhookHostOf } from '../client.ts';
import { inputFile } from '../files.ts';
import { whileLeased } from './lease.ts';
import { poll } from './poller.ts';

/** Telegram drops the entities beyond about this many. */
const MAX_ENTITIES = 100;
/** As a photo it would lose every frame but the first. As a document it plays. */
const GIF = 'image/gif';

function textOf({ header, draft, notes }: Card): string {
  return [header, draft?.text, ...notes].filter(Boolean).join('\n\n');
}

/** The draft is boxed by offsets and not by markup, so nothing in it can close its box. */
function boxedDraft({ header, draft, isFormatted }: Card): MessageEntity[] {
  if (!draft?.text) return [];
  const offset = header.length + 2;
  const inside = styledRuns(draft).flatMap(({ start, text, styles }) =>
    styles.map((style) => ({
      type: style === 'strike' ? ('strikethrough' as const) : style,
      offset: offset + start,
      length: text.length,
    })),
  );
  const type = isFormatted ? ('blockquote' as const) : ('pre' as const);
  const boxes = boxesOf(draft).map(({ start, end }) => ({ type, offset: offset + start, length: end - start }));
  return [...boxes.filter(({ length }) => length > 0), ...inside];
}

const FORMAT: CardFormat = {
  alters: /\t|\u030a|\u0333|\u033f/g,
  fits: (card) => telegram.lengthOf(textOf(card)) <= telegram.maxLength && boxedDraft(card).length <= MAX_ENTITIES,
  canShow: (image) => image.type === GIF || isPhoto(image),
};

function optionsOf(card: Card) {
  const inline_keyboard = card.buttons.map((row) =>
    row.map(({ label, data }) => ({ text: label, callback_data: data })),
  );
  return { entities: boxedDraft(card), reply_markup: { inline_keyboard }, link_preview_options: { is_disabled: true } };
}

function isBadRequest(error: unknown, pattern: RegExp): boolean {
  return error instanceof GrammyError && error.error_code === 400 && pattern.test(error.description);
}

export function openTelegramMessenger(bot: HeldBot<'telegram'>): Messenger {
  const { api, close } = telegramClient(bot.credentials);
  // A token starts with the bot's public id. Two entries that share a token therefore share one lease.
  const account = `telegram-${/^\d+(?=:)/.exec(bot.credentials.token)?.[0] ?? bot.key}`;
  return {
    ...FORMAT,
    editGapMs: 0,
    commandPrefix: '/',
    async findListenObstacle(signal) {
      const host = await webhookHostOf(bot.credentials, signal);
      const fix =
        "Give the cards a bot of their own (channel_filter.telegram.cardBot), or call Telegram's deleteWebhook.";
      return host ? { obstacle: `a webhook at ${host}, which blocks polling for taps on its cards`, fix } : undefined;
    },
    async send(user, card, signal) {
      const options = { ...optionsOf(card), disable_notification: card.isSilent };
      const { message_id } = await api.sendMessage(user, textOf(card), options, grammySignal(signal));
      return { account, chatId: user, messageId: String(message_id) };
    },
    async sendImage(user, { file, readFile, caption }, signal) {
      const method = file.type === GIF ? 'sendDocument' : 'sendPhoto';
      await api[method](user, inputFile(file, readFile), { caption, disable_notification: true }, grammySignal(signal));
    },
    async update({ chatId, messageId }, card, signal) {
      await api
        .editMessageText(chatId, Number(messageId), textOf(card), optionsOf(card), grammySignal(signal))
        .catch((error) => {
          if (!isBadRequest(error, /message is not modified/)) throw error;
        });
    },
    failureOf(error) {
      const failure = telegramFailure(error);
      const isTooLarge = error instanceof GrammyError && error.error_code === 413;
      return isTooLarge || isBadRequest(error, /too.long|entit/i) ? { kind: 'unfit', cause: failure.cause } : failure;
    },
    listen(context) {
      const tasks = backgroundTasks();
      const { retryLease, stop } = whileLeased(context.store, account, (lost) =>
        poll({ ...context, api, account, tasks, lost }),
      );
      return { retryLease, stop: () => stop().then(tasks.finish) };
    },
    close,
  };
}
