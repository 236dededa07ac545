import type { Revision } from '../../../shared/model/item.ts';
import { Line } from '../parts/text.tsx';
import { Ago, localTime } from '../parts/time.tsx';
import { Diff } from './diff.tsx';

const onOrOff = (value: boolean | undefined) => (value ? 'on' : 'off');

/** Each field of a revision, as a text to compare. A file's hash tells two files of one name apart. */
const FIELDS: Record<string, (revision: Revision) => string | undefined> = {
  Subject: ({ subject }) => subject,
  Format: ({ format }) => (format ? 'Markdown' : 'plain text'),
  Cc: ({ cc }) => cc?.join(', '),
  Bcc: ({ bcc }) => bcc?.join(', '),
  'In reply to': ({ inReplyTo }) => inReplyTo,
  'Send at': ({ sendAt }) => (sendAt ? localTime(sendAt) : 'once approved'),
  Mentions: ({ mentions }) => onOrOff(mentions),
  'Link previews': ({ linkPreview }) => onOrOff(linkPreview),
  Files: ({ attachments }) =>
    attachments?.map(({ name, sha256, alt }) => `${name} (${sha256.slice(0, 8)})${alt ? `: ${alt}` : ''}\n`).join(''),
  Text: ({ text }) => text,
};

/** Who made a revision, and every field in which it differs from the one before. */
export function RevisionDiff({ from, to, brief }: { from: Revision; to: Revision; brief?: boolean | undefined }) {
  const changed = Object.entries(FIELDS)
    .map(([label, read]) => ({ label, before: read(from) ?? '', after: read(to) ?? '' }))
    .filter(({ before, after }) => before !== after);
  return (
    <div className="revision-diff">
      <p className="quiet">
        Revision {to.revision}, by <Line text={to.author === 'agent' ? 'the agent' : to.author} />,{' '}
        <Ago at={to.createdAt} />
        {changed.length === 0 && '. Nothing differs.'}
      </p>
      {changed.length > 0 && (
        <dl className="notes">
          {changed.map(({ label, before, after }) => (
            <div key={label}>
              <dt>{label}</dt>
              <dd>
                <Diff
                  from={before}
                  to={after}
                  by={label === 'Files' || label === 'Send at' ? 'line' : 'word'}
                  brief={brief}
                />
              </dd>
            </div>
          ))}
        </dl>
      )}
    </div>
  );
}
