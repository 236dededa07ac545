import type { ReactNode } from 'react';
import { LIMITS } from '../../../shared/limits.ts';
import { AttachmentEditor } from './attachment-editor.tsx';
import type { DraftFields } from './edited-draft.ts';

const HEADERS = [
  ['subject', 'Subject', undefined],
  ['cc', 'Cc', 'Addresses, with commas between'],
  ['bcc', 'Bcc', 'Addresses, with commas between'],
] as const;

interface Props {
  /** Names the form, whose uploads it must wait for. */
  formId: string;
  personality: string;
  hasHeaders: boolean;
  fields: DraftFields;
  /** The field in which the text is typed. */
  children: ReactNode;
  onChange(fields: DraftFields): void;
}

/** Everything of a post's content that a person can change. */
export function DraftEditor({ formId, personality, hasHeaders, fields, children, onChange }: Props) {
  return (
    <div className="stack">
      {hasHeaders &&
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
        formId={formId}
        personality={personality}
        files={fields.attachments}
        onChange={(attachments) => onChange({ ...fields, attachments })}
      />
    </div>
  );
}
