// A revision is written once. It is rendered and split when it is written, so a later change to a renderer, a splitter or
// a limit cannot change what an approved item posts.
import { contentHash, sha256, sortedJson } from '../content-hash.ts';
import type { Change } from './amendment.ts';
import { envelopeOf } from './flat-item.ts';
import type { Part, PartPreview } from './part.ts';
import type { Source } from './source.ts';
import { type Content, type StoredItem, unlessEmpty } from './stored-item.ts';

/** A source as its platform will get it. A plain text has only `cuts`, and anything else has `parts`. */
export interface Rendering {
  /** Where each part but the first begins in the text. */
  cuts?: number[];
  parts?: Part[];
  /** Of an amendment: its calls, in order. */
  changes?: Change[];
}

export interface StoredRevision extends Rendering {
  source: Source;
  hash: string;
  /** Absent for the agent. */
  author?: string;
  createdAt: number;
  /** What the draft answers, by the agent's account. It is never sent. */
  context?: string;
  /** Of an amendment: the text that the post had before it. */
  replaces?: string;
  /** The text is only the size and digest of the arguments of a finished, ungated call. */
  digested?: boolean;
}

type Sender = Pick<StoredItem, 'personality' | 'action'>;
type Hashed = Pick<StoredRevision, 'source' | 'parts' | 'changes'>;

/** What an approval binds: all that readers will get, its destination and its bot. A plain text hashes as in Ethos. */
export function hashOf(sender: Sender, { source, parts, changes }: Hashed): string {
  if (changes) return sha256(sortedJson({ ...envelopeOf(sender), source, parts, changes, v: 3 }));
  const { text, subject, ...rest } = source;
  if (!parts && !unlessEmpty(rest)) return contentHash({ ...envelopeOf(sender), subject }, text);
  return sha256(sortedJson({ ...envelopeOf(sender), source, parts, v: 3 }));
}

/** No reader sees it. The look-behind keeps the search linear in a text with long runs of spaces. */
const FINAL_SPACE = /(?<![ \t\r\n])[ \t\r\n]+$/;

/** What drafts are compared by: the words, files and readers, however the chat is spelt and the post is dressed. */
export function repeatKeyOf({ personality, action }: Sender, { source }: Hashed): string {
  const { text, subject, cc, bcc, replyTo, attachments } = source;
  if (action.kind === 'post' && action.amends) {
    const { id, kind, after } = action.amends;
    return sha256(JSON.stringify([id, kind, after, text, source.format]));
  }
  const canonical = action.kind === 'tool' ? action : { ...action, chat: action.canonicalChat ?? action.chat };
  const plain = contentHash(
    { ...envelopeOf({ personality, action: canonical }), subject },
    text.replace(FINAL_SPACE, ''),
  );
  const rest = unlessEmpty({ cc, bcc, parent: replyTo?.messageId, files: attachments?.map((file) => file.sha256) });
  return rest ? sha256(plain + JSON.stringify(rest)) : plain;
}

export function cutsOf(parts: string[]): number[] | undefined {
  let offset = 0;
  const cuts = parts.slice(0, -1).map(({ length }) => {
    offset += length;
    return offset;
  });
  return cuts.length > 0 ? cuts : undefined;
}

/** The hash does not cover the cuts. It need not: in this order, any cuts give parts that join to the text. */
export function partsOf({ source, parts, cuts = [] }: Hashed & Rendering): Part[] {
  const starts = [0, ...cuts.toSorted((a, b) => a - b)];
  return parts ?? starts.map((start, index) => ({ text: source.text.slice(start, starts[index + 1]) }));
}

/** Each part as readers will see it. */
export function previewOf(revision: Hashed & Rendering): PartPreview[] {
  return partsOf(revision).map(({ text, shown, files = [] }) => ({ ...(shown ?? { text, spans: [] }), files }));
}

/** A revision to store, and the item's summary of it. The store adds the time. */
export interface NewRevision {
  revision: Omit<StoredRevision, 'createdAt'>;
  content: Content;
}

/** A rendering, and what was noticed on the way. */
export type Rendered = Rendering & Pick<Content, 'warnings' | 'looksLikeMarkdown'>;

export function newRevision(
  sender: Sender,
  source: Source,
  { cuts, parts, changes, ...noticed }: Rendered,
): NewRevision {
  const { text: _text, ...options } = source;
  const hash = hashOf(sender, { source, parts, changes });
  const repeatKey = repeatKeyOf(sender, { source });
  return {
    revision: { source, cuts, parts, changes, hash },
    content: {
      ...options,
      ...noticed,
      hash,
      repeatKey: repeatKey === hash ? undefined : repeatKey,
      parts: (changes ?? parts)?.length ?? (cuts?.length ?? 0) + 1,
    },
  };
}
