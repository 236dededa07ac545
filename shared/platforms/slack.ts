import type { FieldKinds } from '../config/field-kinds.ts';
import { MINUTE, SECOND } from '../limits.ts';
import { parentById, shapeProblem, subjectProblem } from './address.ts';
import { type Alteration, alterationsIn } from './alterations.ts';
import { type FileRules, layOutFiles } from './file-layout.ts';
import type { PlatformFacts, Rate } from './platform-facts.ts';

const CONVERSATION = /^[CGDUW][A-Z0-9][A-Z0-9_-]*$/;
const TIMESTAMP = /^\d+\.\d{6}$/;

/** The tags that notify someone or link a channel. */
export const SLACK_MENTION =
  /<(?:@[UW][A-Z0-9]+|#[CG][A-Z0-9]+|!subteam\^S[A-Z0-9]+|!here|!channel|!everyone)(?:\|[^<>\n]{0,80})?>/;

const RATES: readonly Rate[] = [{ count: 1, perMs: SECOND }];

const ALTERATIONS: readonly Alteration[] = [
  {
    code: 'slack-emoji',
    pattern: /(?<![\w:]):(?:[a-z][a-z0-9_+-]{0,60}|[+-]1|100):(?![\w])/,
    message: 'Slack may show a word between colons, such as :tada:, as an emoji.',
  },
];

/** Slack reads these three characters as markup, and shows their entities as the characters. */
export function escapeForSlack(text: string): string {
  return text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

const hasAddressOrMention = (text: string) => /[\p{L}\p{N}]\.\p{L}{2}|:\/\/|@|<[!#]/u.test(text);

const FILES: FileRules = {
  label: 'Slack',
  perPart: 10,
  altLength: 1000,
  // The call that shares files has no switch for previews or mentions, so text that could make either goes by itself.
  takesCaption: ({ text, shown }) => !hasAddressOrMention(text) && !shown?.spans.some(({ url }) => url),
};

export const slack: PlatformFacts = {
  label: 'Slack',
  look: { layout: 'feed', colour: '#7c3085', icon: 'M10 4 8 20M16 4l-2 16M4.5 9h16M3.5 15h16' },
  // Slack splits longer text without saying so. Its unit is undocumented, so this counts the largest candidate.
  maxLength: 4000,
  lengthOf: (text) => escapeForSlack(text).length,
  addressProblem: (address) =>
    shapeProblem(
      address.chatId,
      CONVERSATION,
      'a Slack channel or member id',
      'Give one id such as C0123ABC, not a name: it is at the foot of the channel\'s details, or under "Copy member ID" in a profile.',
    ) ??
    shapeProblem(
      address.threadId,
      TIMESTAMP,
      'a Slack thread timestamp',
      "Copy the link of the thread's first message: one that ends in p1700000000000100 is the thread 1700000000.000100.",
    ) ??
    subjectProblem('Slack', address),
  personId: { shape: /^[UW][A-Z0-9_-]+$/, rule: 'starts with U or W; `ethos pair slack` finds it' },
  warnings: (text) => alterationsIn(text, ALTERATIONS),
  withFiles: (parts, files) => layOutFiles(parts, files, FILES),
  replies: {
    go: 'under the parent',
    parentOf: parentById(
      TIMESTAMP,
      'a Slack message timestamp',
      'A link that ends in p1700000000000100 is the message 1700000000.000100.',
    ),
  },
  amendments: {},
  chatRates: () => RATES,
  hasTitles: true,
  // Slack allows a workspace "several hundred" posts a minute.
  botGapMs: MINUTE / 300,
  readsBack: true,
};

export const slackRoster = {
  list: 'slack.apps',
  secret: 'botToken',
  keyFrom: 'botToken',
  credentials: ({ z, token, httpUrl }: FieldKinds) =>
    z.object({ botToken: token, appToken: token.optional(), apiUrl: httpUrl.optional() }),
} as const;
