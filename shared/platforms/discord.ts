import type { FieldKinds } from '../config/field-kinds.ts';
import { MIB } from '../file-size.ts';
import { MINUTE, SECOND } from '../limits.ts';
import { parentById, shapeProblem, subjectProblem } from './address.ts';
import { type Alteration, alterationsIn, codePointsIn } from './alterations.ts';
import { type FileRules, layOutFiles, sizeProblem } from './file-layout.ts';
import type { PlatformFacts, Rate } from './platform-facts.ts';

const SNOWFLAKE = /^[1-9]\d{0,19}$/;

/** A mention of a person, role or channel, a time, or a custom emoji. */
export const DISCORD_TAG = /<(?:@[!&]?|#|t:|a?:\w{1,32}:)\d{1,20}(?::[a-zA-Z])?>/;

// Discord states a channel's real limit in each reply, and the adapter obeys that too.
const RATES: readonly Rate[] = [{ count: 5, perMs: 5 * SECOND }];

const markdown = () => [
  /\*[^\s*][^*\n]{0,200}\*/,
  /(?<![\p{L}\p{N}_])_{1,3}[^\s_][^_\n]{0,200}_{1,3}(?![\p{L}\p{N}_])/u,
  /~~[^~\n]{1,200}~~|\|\|[^|\n]{1,200}\|\||`[^`]{1,200}`|```/,
  /^(?:#{1,3}|-#|>|>>>) /,
  /\]\(<?https?:/,
  /\\[*_~`|>#\\]/,
];

const ALTERATIONS: readonly Alteration[] = [
  {
    code: 'discord-markdown',
    get pattern() {
      return new RegExp(
        markdown()
          .map(({ source }) => source)
          .join('|'),
        'mu',
      );
    },
    message:
      'Discord shows Markdown as formatting, and that cannot be switched off: ' +
      'marks such as * and ` vanish, ||text|| is hidden, and [text](url) hides its address.',
  },
  {
    code: 'discord-tags',
    pattern: DISCORD_TAG,
    message: 'Discord shows a tag such as <@123> as a name, channel, time or emoji. It pings only if mentions are on.',
  },
];

const FILES: FileRules = {
  label: 'Discord',
  perPart: 10,
  // A request may have 25 MiB, its text and headers included.
  partBytes: 24 * MIB,
  altLength: 1024,
  problem: (file) => sizeProblem(file, 10, 'one file'),
  takesCaption: () => true,
};

export const discord: PlatformFacts = {
  label: 'Discord',
  look: { layout: 'feed', colour: '#5865f2', icon: 'M4 5h16v11H10l-4 4v-4H4zM9.5 10v1M14.5 10v1' },
  maxLength: 2000,
  lengthOf: codePointsIn,
  addressProblem: (address) =>
    shapeProblem(
      address.chatId,
      SNOWFLAKE,
      'a Discord channel id',
      'Give one numeric id, not a name: turn on Developer Mode, then right-click the channel and choose "Copy Channel ID".',
    ) ??
    shapeProblem(
      address.threadId,
      SNOWFLAKE,
      'a Discord thread id',
      'Turn on Developer Mode, then right-click the thread and choose "Copy Thread ID".',
    ) ??
    subjectProblem('Discord', address),
  warnings: (text) => alterationsIn(text, ALTERATIONS),
  withFiles: (parts, files) => layOutFiles(parts, files, FILES),
  replies: {
    go: 'beside the parent',
    parentOf: parentById(SNOWFLAKE, 'a Discord message id', 'Right-click the message and choose "Copy Message ID".'),
  },
  amendments: { captions: { maxLength: 2000 } },
  chatRates: () => RATES,
  hasTitles: true,
  botGapMs: SECOND / 50,
  // Discord remembers a nonce for "a few minutes".
  replayMs: MINUTE,
};

export const discordRoster = {
  list: 'discord.bots',
  secret: 'token',
  keyFrom: 'token',
  credentials: ({ z, token, httpUrl }: FieldKinds) => z.object({ token, apiUrl: httpUrl.optional() }),
} as const;
