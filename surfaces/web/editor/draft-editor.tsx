import type { ReactNode } from 'react';
import { LIMITS } from '../../../shared/limits.ts';
import type { Item } from '../../../shared/model/item.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';
import { AttachmentEditor } from './attachment-editor.tsx';
import type { DraftFields } from './edited-draft.ts';
import { LivePreview } from './live-preview.tsx';

const HEADERS = [
  ['subject', 'Subject', undefined],
  ['cc', 'Cc', 'Addresses, with commas between'],
  ['bcc', 'Bcc', 'Addresses, with commas between'],
] as const;

interface Props {
  item: Item;
  /** The text as it would be saved. */
  body: string;
  fields: DraftFields;
  /** The field in which the text is typed. */
  children: ReactNode;
  onChange(fields: DraftFields): void;
}

/** Everything of a post that a person can change, beside a preview of the result. */
export function DraftEditor({ item, body, fields, children, onChange }: Props) {
  const { platform } = item;
  if (platform === 'tool') return children;
  return (
    <div className="draft-editor">
      <div className="stack">
        {FACTS[platform].look.layout === 'letter' &&
          HEADERS.map(([name, label, placeholder]) => (
            <label key={name} className="field">
              {label}
              <input
                dir="auto"
                placeholder={placeholder}
                maxLength={name === 'subject' ? LIMITS.nameLength : undefined}
                value={fields[name]}
                onChange={({ target }) => onChange({ ...fields, [name]: target.value })}
              />
            </label>
          ))}
        {children}
        <label className="check">
          <input
            type="checkbox"
            checked={fields.format === 'markdown'}
            onChange={({ target }) => onChange({ ...fields, format: target.checked ? 'markdown' : 'text' })}
          />
          Format as Markdown
        </label>
        <AttachmentEditor
          itemId={item.id}
          personality={item.personalityId}
          files={fields.attachments}
          onChange={(attachments) => onChange({ ...fields, attachments })}
        />
      </div>
      <LivePreview item={item} platform={platform} body={body} fields={fields} />
    </div>
  );
}
