import type { Answer } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import type { Attachment } from '../../../shared/model/part.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';

export const hasHeaders = ({ platform }: Item) => platform !== 'tool' && Boolean(FACTS[platform].hasHeaders);

/** Takes an email's headers off a request for a chat. */
export const NO_HEADERS = { subject: undefined, cc: undefined, bcc: undefined };

/** The editor's fields besides the text. Addresses are as they were typed. */
export interface DraftFields {
  format: 'text' | 'markdown';
  subject: string;
  cc: string;
  bcc: string;
  attachments: Attachment[];
}

export function fieldsOf({ format, subject = '', cc = [], bcc = [], attachments = [] }: Item): DraftFields {
  return { format: format ?? 'text', subject, cc: cc.join(', '), bcc: bcc.join(', '), attachments };
}

export function asRequest({ format, subject, cc, bcc, attachments }: DraftFields) {
  const addresses = (typed: string) => typed.split(/[\s,;]+/).filter(Boolean);
  return {
    format,
    subject,
    cc: addresses(cc),
    bcc: addresses(bcc),
    attachments: attachments.map(({ id, alt }) => ({ id, alt: alt || undefined })),
  };
}

/** Only the fields that differ from the item's, since an edit leaves the others as they are. */
export function changedFields(item: Item, fields: DraftFields): NonNullable<Answer['fields']> {
  const before: Record<string, unknown> = asRequest(fieldsOf(item));
  return Object.fromEntries(
    Object.entries(asRequest(fields)).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(before[name])),
  );
}
