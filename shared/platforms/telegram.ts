import type { FieldKinds } from '../config/field-kinds.ts';
import { HOUR, MINUTE, SECOND } from '../limits.ts';
import { parentById, shapeProblem, subjectProblem } from './address.ts';
import { type Alteration, alterationsIn, codePointsIn, PADDED } from './alterations.ts';
import { layOutFiles } from './file-layout.ts';
import type { PlatformFacts, Rate } from './platform-facts.ts';
import { CAPTION_LENGTH, captionIndex, TELEGRAM_FILES } from './telegram-files.ts';

const CHAT = /^(?:-?[1-9]\d{0,18}|@[A-Za-z]\w{2,31})$/;
/** A topic has the id of the message that opened it. */
const MESSAGE_ID = /^[1-9]\d{0,8}$/;

/** Telegram drops a message's entities after about this many. */
export const MAX_ENTITIES = 100;

const PERSON_RATES: readonly Rate[] = [{ count: 1, perMs: SECOND }];
const GROUP_RATES: readonly Rate[] = [...PERSON_RATES, { count: 20, perMs: MINUTE }];

const ALTERATIONS: readonly Alteration[] = [
  {
    code: 'telegram-spaces',
    pattern: /[^\P{Cc}\n\r\x7f-\x9f]/u,
    message: 'Telegram turns each tab or other control character into a space.',
  },
  {
    code: 'telegram-deletes',
    pattern: /\r(?!\n)|[\u2028-\u202e]|\u030a|\u0333|\u033f/,
    message:
      'Telegram deletes some of these characters: a lone carriage return, U+2028 to U+202E, ' +
      'and the combining ring and double lines (a decomposed "å" becomes "a").',
  },
  {
    code: 'telegram-direction-marks',
    pattern: /[\u200e\u200f]{2}/,
    message: 'Telegram keeps only the last of several direction marks in a row.',
  },
  { code: 'telegram-trims', pattern: PADDED, message: 'Telegram trims the spaces and blank lines at either end.' },
];

export const telegram: PlatformFacts = {
  label: 'Telegram',
  look: { layout: 'bubble', colour: '#2a9ed8', icon: 'M21 4 3 11l6 2.5L11 20l3.5-4.5L19 19zM9 13.5 21 4' },
  maxLength: 4096,
  lengthOf: codePointsIn,
  addressProblem: (address) =>
    shapeProblem(
      address.chatId,
      CHAT,
      'a Telegram chat',
      "Give one numeric chat id or a public channel's @name. " +
        'A message link t.me/c/1234567890/5 belongs to the chat -1001234567890, and t.me/example_news to @example_news.',
    ) ??
    shapeProblem(
      address.threadId,
      MESSAGE_ID,
      'a Telegram topic id',
      "Copy the topic's link: in t.me/c/1234567890/42 the topic is 42.",
    ) ??
    subjectProblem('Telegram', address),
  personId: { shape: /^[1-9]\d*$/, rule: 'is a number with no minus sign; `ethos pair telegram` finds it' },
  canonicalChat: (chatId) => chatId.toLowerCase(),
  warnings: (text) => alterationsIn(text, ALTERATIONS),
  withFiles: (parts, files) => layOutFiles(parts, files, TELEGRAM_FILES),
  replies: {
    go: 'beside the parent',
    parentOf: parentById(MESSAGE_ID, 'a Telegram message id', 'In the link t.me/example_news/42 it is 42.'),
  },
  amendments: { deleteWithinMs: 48 * HOUR, captions: { maxLength: CAPTION_LENGTH, indexInAlbum: captionIndex } },
  // Groups and channels have negative ids or @names.
  chatRates: (chatId) => (/^[-@]/.test(chatId) ? GROUP_RATES : PERSON_RATES),
  hasTitles: true,
  botGapMs: Math.ceil(SECOND / 30),
  numbersMessages: true,
  readsBack: true,
};

export const telegramRoster = {
  list: 'telegram.bots',
  secret: 'token',
  keyFrom: 'token',
  credentials: ({ z, token, httpUrl }: FieldKinds) =>
    z.object({
      token,
      // grammy refuses a root that ends in a slash.
      apiRoot: httpUrl.transform((url) => url.replace(/\/$/, '')).optional(),
    }),
} as const;
