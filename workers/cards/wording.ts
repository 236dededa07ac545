// A card's own words about its item. Each string is one line.
import type { Config } from '../../shared/config/config.ts';
import { agentClaims, destinationOf, reviewLine, utcTime } from '../../shared/describe.ts';
import { type Field, fileLine, LOOKS_LIKE_MARKDOWN, postFields } from '../../shared/describe-post.ts';
import type { Item } from '../../shared/model/item.ts';
import type { Source } from '../../shared/model/source.ts';

export type Lines = (string | false | undefined)[];

const SPELT_OUT = 'Each <U+…> stands for one character that this chat would hide or change.';

export const imagesOf = ({ attachments = [] }: Source) => attachments.filter(({ type }) => type.startsWith('image/'));

/** Who sends it, and who gets it. `source` is that of the card's own revision. */
export function headerLines(item: Item, revision: number, source: Source, sender: string): Lines {
  if (item.kind === 'tool_call') {
    return [
      `${item.personalityId} wants to run ${item.tool} with these arguments`,
      item.runId && `Run: ${item.runId}`,
      item.state === 'awaiting_approval' && item.expiresAt !== undefined && `Expires ${utcTime(item.expiresAt)}`,
    ];
  }
  const { replyTo, subject, cc, bcc, replyAddress, mentions, linkPreview } = source;
  const inReplyTo = replyTo?.itemId ? `${replyTo.messageId} (our ${replyTo.itemId})` : replyTo?.messageId;
  const fields: Field[] = [
    ['thread', item.threadId],
    ...postFields({ cc, bcc, replyAddress, inReplyTo, mentions, linkPreview }),
    ['subject', subject],
  ];
  return [
    `${item.personalityId} wants to post to ${destinationOf(item)} as ${sender} — revision ${revision}`,
    ...fields.map(([label, value]) => value && `${label.charAt(0).toUpperCase()}${label.slice(1)}: ${value}`),
  ];
}

/** Names the item, because after a failed send another card may come between the messages of one. */
export function pieceLabel(kind: 'Image' | 'Message', number: number, count: number, id: string): string {
  return `${kind} ${number} of ${count} for ${id}`;
}

export function fileLines({ id }: Item, source: Source): Lines {
  const images = imagesOf(source);
  return (source.attachments ?? []).map((file) => {
    const number = images.indexOf(file) + 1;
    return `📎 ${number ? pieceLabel('Image', number, images.length, id) : 'Not shown here'}: ${fileLine(file)}`;
  });
}

/** Paragraphs that hold only for the item's current revision. */
export function remarks(item: Item, context: string | undefined, isSpeltOut: boolean): Lines[] {
  const claims = [...agentClaims(item), ...(context ? [{ label: 'what this answers', value: context }] : [])];
  return [
    [reviewLine(item)],
    [
      ...(item.warnings ?? []).map(({ message }) => `⚠️ ${message}`),
      item.looksLikeMarkdown && LOOKS_LIKE_MARKDOWN,
      isSpeltOut && SPELT_OUT,
    ],
    claims.map(({ label, value }) => `The agent's claim (${label}): ${value}`),
  ];
}

export function itemUrl({ id }: Item, { webUrl = '' }: Config): string {
  return `${webUrl}/items/${id}`;
}

/** In place of a draft that cannot be shown whole. */
export function notShownLine(item: Item, source: Source, config: Config): string {
  const what = item.kind === 'tool_call' ? 'These arguments are' : 'This draft is';
  const problem =
    imagesOf(source).length > 0
      ? 'This draft and its images could not all be shown here'
      : `${what} too long to show here (${[...source.text].length} characters)`;
  return `${problem}, so it cannot be approved here. Read it in the web UI: ${itemUrl(item, config)} or with: ethos outbox show ${item.id}`;
}
