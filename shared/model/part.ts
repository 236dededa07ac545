// One message of a revision, rendered before anyone is asked. The hash covers all of it.

/** A stored file, as a revision names it. The bytes may be dropped long after the item has ended; this stays. */
export interface Attachment {
  id: string;
  name: string;
  /** Read from the bytes. */
  type: string;
  bytes: number;
  sha256: string;
  /** Of an image, in pixels. */
  width?: number | undefined;
  height?: number | undefined;
  alt?: string | undefined;
}

/** Formatting over a range of UTF-16 units. Spans nest, and never partly overlap. */
export interface Span {
  style: 'bold' | 'italic' | 'strike' | 'code' | 'pre' | 'quote' | 'heading' | 'link' | 'mention';
  start: number;
  end: number;
  url?: string | undefined;
  language?: string | undefined;
  /** Where readers get a real table, and the span's text only stands for it. The first row is the head. */
  table?: { rows: StyledText[][]; align: (string | null)[] } | undefined;
}

/** Text as readers will see it. Every surface draws its preview from this. */
export interface StyledText {
  text: string;
  spans: Span[];
}

export interface Part {
  /** What the platform is given as the message's text or caption. Empty for files alone. */
  text: string;
  /** What it is given beside that, in its own terms: entities, blocks or HTML. */
  markup?: unknown;
  /** Absent where readers see `text` as it is. */
  shown?: StyledText | undefined;
  files?: Attachment[] | undefined;
}

export type PartPreview = StyledText & { files: Attachment[] };
