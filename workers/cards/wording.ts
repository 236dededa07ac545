// A card's own words about its items. Each string is one line.
import type { Config } from '../../shared/config/config.ts';
import {
  agentClaims,
  clip,
  destinationHeading,
  destinationLabel,
  destinationOf,
  reviewLine,
  warningLinesOf,
} from '../../shared/describe.ts';
import { type Field, fileLine, LOOKS_LIKE_MARKDOWN, postFields } from '../../shared/describe-post.ts';
import type { Item } from '../../shared/model/item.ts';
import { formatTime } from '../../shared/time/format.ts';
import type { CardContent, Member } from './content.ts';

export type Lines = (string | false | undefined)[];

const SPELT_OUT = 'Each <U+…> stands for one character that this chat would hide or change.';

const DESTINATIONS_LENGTH = 400;
const SHORT_NAME_LENGTH = 30;

const AMENDING = { correction: 'correct a post in', deletion: 'unsend a post from' };

/** Each image of any of the card's items, once. */
export function imagesOf({ members }: CardContent) {
  const files = members.flatMap(({ stored }) => stored.source.attachments ?? []);
  return [...new Map(files.filter(({ type }) => type.startsWith('image/')).map((file) => [file.id, file])).values()];
}

/** `1, 3`: the numbers that the header gives those destinations. */
export function numbersOf(members: Member[], some: Member[]): string {
  return some.map((member) => members.indexOf(member) + 1).join(', ');
}

/** Each line once. One that holds for only some destinations starts with their numbers. */
function merged(members: Member[], linesOf: (member: Member) => Lines): Lines {
  const holders = new Map<string, Set<Member>>();
  for (const member of members) {
    for (const line of linesOf(member)) if (line) holders.set(line, (holders.get(line) ?? new Set()).add(member));
  }
  return [...holders].map(([line, some]) =>
    some.size === members.length ? line : `(${numbersOf(members, [...some])}) ${line}`,
  );
}

/** What a question or a confirmation is about. */
export function aboutLine(members: CardContent['members']): string {
  const [{ id, revision, item }] = members;
  const what = members.length === 1 ? `${id}, revision ${revision},` : item.state === 'sent' ? 'the post' : 'the draft';
  return `${what} for ${clip(members.map((member) => destinationLabel(member.item)).join(', '), DESTINATIONS_LENGTH)}`;
}

function fieldLines({ item, stored }: Member, zone: string): Lines {
  const { replyTo, subject, cc, bcc, replyAddress, mentions, linkPreview, sendAt } = stored.source;
  const inReplyTo = replyTo?.itemId ? `${replyTo.messageId} (our ${replyTo.itemId})` : replyTo?.messageId;
  const fields: Field[] = [
    ['send at', sendAt === undefined ? undefined : formatTime(sendAt, zone)],
    ['thread', item.threadId],
    ...postFields({ amends: item.amends, cc, bcc, replyAddress, inReplyTo, mentions, linkPreview }),
    ['subject', subject],
  ];
  return fields.map(([label, value]) => value && `${label.charAt(0).toUpperCase()}${label.slice(1)}: ${value}`);
}

export const revisionLabel = ({ members }: CardContent) =>
  `revision ${[...new Set(members.map(({ revision }) => revision))].join(', ')}`;

/** Who sends it, who gets it, and when. */
export function headerLines(content: CardContent): Lines {
  const { members, reader } = content;
  const [{ item }] = members;
  if (item.kind === 'tool_call') {
    return [
      `${item.personalityId} wants to run ${item.tool} with these arguments`,
      item.runId && `Run: ${item.runId}`,
      item.state === 'awaiting_approval' &&
        item.expiresAt !== undefined &&
        `Expires ${formatTime(item.expiresAt, reader.zone)}`,
    ];
  }
  const routes = members.map((member) => `${destinationLabel(member.item)} as ${member.sender}`);
  const isSingle = members.length === 1;
  return [
    `${item.personalityId} wants to ${item.amends ? AMENDING[item.amends.kind] : 'post to'} ${isSingle ? routes[0] : `${members.length} destinations`} — ${revisionLabel(content)}`,
    ...(isSingle ? [] : routes.map((route, index) => `${index + 1}. ${route}`)),
    ...merged(members, (member) => fieldLines(member, reader.zone)),
  ];
}

/** Names the subject, because after a failed send another card may come between the messages of one. */
export function pieceLabel(kind: 'Image' | 'Message', number: number, count: number, id: string): string {
  return `${kind} ${number} of ${count} for ${id}`;
}

export function fileLines(content: CardContent): Lines {
  const images = imagesOf(content);
  return merged(content.members, ({ stored }) =>
    (stored.source.attachments ?? []).map((file) => {
      const number = images.findIndex(({ id }) => id === file.id) + 1;
      return `📎 ${number ? pieceLabel('Image', number, images.length, content.id) : 'Not shown here'}: ${fileLine(file)}`;
    }),
  );
}

/** Paragraphs that hold only for an item's current revision. */
export function remarks({ members, reader }: CardContent, isSpeltOut: boolean): Lines[] {
  const ifLatest = (linesOf: (member: Member) => Lines) =>
    merged(members, (member) => (member.revision === member.item.revision ? linesOf(member) : []));
  return [
    ifLatest(({ item }) => [reviewLine(item)]),
    ifLatest(({ item }) => [
      ...warningLinesOf(item, (at) => formatTime(at, reader.zone)).map((line) => `⚠️ ${line}`),
      item.looksLikeMarkdown && LOOKS_LIKE_MARKDOWN,
      isSpeltOut && SPELT_OUT,
    ]),
    ifLatest(({ item, stored: { context } }) =>
      [...agentClaims(item), ...(context ? [{ label: 'what this answers', value: context }] : [])].map(
        ({ label, value }) => `The agent's claim (${label}): ${value}`,
      ),
    ),
  ];
}

/** A destination in few words, where the header has it in full. */
export function shortName(members: Member[], member: Member): string {
  const { item } = member;
  return `${members.indexOf(member) + 1}. ${clip(destinationHeading(item) || destinationOf(item), SHORT_NAME_LENGTH)}`;
}

function statusWords({ item, status, isLeftOut, isCurrent }: Member): string {
  const isWaiting = isCurrent && item.state === 'awaiting_approval';
  return [isWaiting && isLeftOut && 'Left out, and still waiting', status].filter(Boolean).join('. ');
}

/** Where the items stand. Once a group's differ, or any has an outcome, each destination has a line of its own. */
export function statusLines({ members }: CardContent): Lines {
  const [{ status: first }] = members;
  const isAlike = members.every(
    ({ item, status, isLeftOut }) => status === first && !isLeftOut && item.state !== 'sent',
  );
  if (isAlike || members.length === 1) return [first];
  return members.map((member) => `${shortName(members, member)}: ${statusWords(member) || 'Waiting'}`);
}

/** For a group's card that has no room for a line each. */
export function briefStatusLines({ members }: CardContent): Lines {
  return merged(members, (member) => [statusWords(member)]);
}

export function itemUrl({ id }: Item, { webUrl = '' }: Config): string {
  return `${webUrl}/items/${id}`;
}

/** In place of a draft that cannot be shown whole. */
export function notShownLine(content: CardContent, config: Config): string {
  const [{ item, stored }] = content.members;
  const what = item.kind === 'tool_call' ? 'These arguments are' : 'This draft is';
  const problem =
    imagesOf(content).length > 0
      ? 'This draft and its images could not all be shown here'
      : `${what} too long to show here (${[...stored.source.text].length} characters)`;
  return `${problem}, so it cannot be approved here. Read it in the web UI: ${itemUrl(item, config)} or with: ethos outbox show ${item.id}`;
}
