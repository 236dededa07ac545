import { ActionButton, type ActionButtonProps } from './action-button.tsx';

export function MarkdownHint(button: Omit<ActionButtonProps, 'action'>) {
  return (
    <div className="note warn spread markdown-hint">
      <p>This looks like Markdown, but it is plain text: readers will see the marks as they are.</p>
      <ActionButton action="format" {...button} />
    </div>
  );
}
