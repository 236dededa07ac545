// What a post holds besides its words, as cards, the terminal and the reviewer tell it.
import { amendmentLine, fileSize } from './describe.ts';
import type { Item } from './model/item.ts';
import type { Attachment } from './model/part.ts';

export type Field = [label: string, value: string | false | undefined];

export const LOOKS_LIKE_MARKDOWN =
  'This looks like Markdown, but it is plain text: readers will see its marks as they are.';

export function fileLine({ name, type, bytes, alt }: Attachment): string {
  return `${JSON.stringify(name)} (${type}, ${fileSize(bytes)})${alt ? `, alt text ${JSON.stringify(alt)}` : ''}`;
}

/** None has a value for a plain post. */
export function postFields(item: Partial<Item>): Field[] {
  return [
    ['amendment', amendmentLine(item)],
    ['cc', item.cc?.join(', ')],
    ['bcc', item.bcc?.join(', ')],
    ['replies go to', item.replyAddress],
    ['in reply to', item.inReplyTo],
    ['format', item.format],
    ['mentions', item.mentions && 'on: this can ping people'],
    ['link previews', item.linkPreview && 'on'],
    ...(item.attachments ?? []).map((file): Field => ['file', fileLine(file)]),
  ];
}
