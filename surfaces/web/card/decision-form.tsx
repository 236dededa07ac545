import { type KeyboardEvent, type SubmitEvent, useEffect, useRef } from 'react';
import { LIMITS } from '../../../shared/limits.ts';
import { CHOICES, type Decision } from './choices.ts';
import { asTyped, withEndingsOf } from './line-endings.ts';
import type { Unsaved } from './unsaved.ts';

interface Props {
  unsaved: Unsaved;
  /** False when the form comes back by itself, as after a reload. */
  takeFocus: boolean;
  /** Why it cannot be submitted, if it cannot. */
  obstacle: string | undefined;
  ready: boolean;
  onChange(unsaved: Unsaved): void;
  onSubmit(decision: Decision): void;
  onCancel(): void;
}

export function DecisionForm({ unsaved, takeFocus, obstacle, ready, onChange, onSubmit, onCancel }: Props) {
  const { choice, text, owner, original } = unsaved;
  const wording = CHOICES[choice].form;
  const isEdit = choice === 'edit';
  const untouched = text === asTyped(original);
  const blocked = Boolean(obstacle) || !ready || (isEdit && untouched);
  const form = useRef<HTMLFormElement>(null);

  useEffect(() => {
    if (!takeFocus) return;
    const field = form.current?.querySelector('textarea');
    field?.setSelectionRange(field.value.length, field.value.length);
    // With nothing to type, a second Enter must not confirm what the first one asked about.
    (field ?? form.current)?.focus({ preventScroll: true });
    form.current?.scrollIntoView({ block: 'nearest' });
  }, [takeFocus]);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!blocked) onSubmit({ choice, owner, text: isEdit ? withEndingsOf(original, text) : text });
  }

  function cancel() {
    if (!isEdit || untouched || confirm('Discard your edit?')) onCancel();
  }

  function onKeyDown({ key, ctrlKey, metaKey, nativeEvent }: KeyboardEvent) {
    if (nativeEvent.isComposing) return;
    if (key === 'Escape') cancel();
    if (key === 'Enter' && (ctrlKey || metaKey)) form.current?.requestSubmit();
  }

  return (
    <form
      ref={form}
      tabIndex={-1}
      aria-label={CHOICES[choice].label}
      className="decision stack"
      onSubmit={submit}
      onKeyDown={onKeyDown}
    >
      {wording?.field && (
        <label className="field">
          {wording.optional ? `${wording.field} (optional)` : wording.field}
          <textarea
            dir="auto"
            className={isEdit ? 'editor' : undefined}
            required={!wording.optional}
            maxLength={isEdit ? undefined : LIMITS.noteLength}
            value={text}
            onChange={(event) => onChange({ ...unsaved, text: event.target.value })}
          />
        </label>
      )}
      {choice === 'hold' && (
        <label className="field">
          Owner (you, if empty)
          <input
            maxLength={LIMITS.nameLength}
            value={owner}
            onChange={(event) => onChange({ ...unsaved, owner: event.target.value })}
          />
        </label>
      )}
      <p className="quiet" role="status">
        {obstacle ?? wording?.explain}
        {original.includes('\r') && ' The line endings of the draft are kept.'}
      </p>
      <div className="buttons">
        <button type="submit" className={choice === 'reject' ? 'danger' : 'primary'} aria-disabled={blocked}>
          {wording?.submit}
        </button>
        <button type="button" className="plain" onClick={cancel}>
          Cancel
        </button>
      </div>
    </form>
  );
}
