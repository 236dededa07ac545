// A revision is written once. It is split when it is written, so a later change to a splitter or a limit cannot change
// what an approved item posts.
import { contentHash } from '../content-hash.ts';
import { envelopeOf } from './flat-item.ts';
import type { Content, StoredItem } from './stored-item.ts';

/** What its author wrote. */
export interface Source {
  /** For a tool call, its arguments as canonical JSON. */
  text: string;
  subject?: string | undefined;
}

export interface StoredRevision {
  source: Source;
  /** Where each part but the first begins in the text. */
  cuts?: number[];
  hash: string;
  /** Absent for the agent. */
  author?: string;
  createdAt: number;
  /** The text is only the size and digest of the arguments of a finished, ungated call. */
  digested?: boolean;
}

type Sender = Pick<StoredItem, 'personality' | 'action'>;

/** What an approval binds: the exact content, its destination and its bot. */
export function hashOf(sender: Sender, { source }: Pick<StoredRevision, 'source'>): string {
  return contentHash({ ...envelopeOf(sender), subject: source.subject }, source.text);
}

/** What drafts are compared by, where that is not their hash. */
export function repeatKeyOf({ personality, action }: Sender, revision: Pick<StoredRevision, 'source'>) {
  if (action.kind !== 'post' || action.canonicalChat === undefined) return undefined;
  return hashOf({ personality, action: { ...action, chat: action.canonicalChat } }, revision);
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
export function partsOf({ source, cuts = [] }: Pick<StoredRevision, 'source' | 'cuts'>): string[] {
  const starts = [0, ...cuts.toSorted((a, b) => a - b)];
  return starts.map((start, index) => source.text.slice(start, starts[index + 1]));
}

/** A revision to store, and the item's summary of it. The store adds the time. */
export interface NewRevision {
  revision: Omit<StoredRevision, 'createdAt'>;
  content: Content;
}

export function newRevision(
  sender: Sender,
  source: Source,
  { cuts, warnings }: Pick<StoredRevision, 'cuts'> & Pick<Content, 'warnings'>,
): NewRevision {
  const hash = hashOf(sender, { source });
  const parts = (cuts?.length ?? 0) + 1;
  return {
    revision: { source, cuts, hash },
    content: { hash, repeatKey: repeatKeyOf(sender, { source }), parts, subject: source.subject, warnings },
  };
}
