import { useIsMutating } from '@tanstack/react-query';
import { type KeyboardEvent, type SubmitEvent, useLayoutEffect, useMemo, useRef } from 'react';
import { LIMITS } from '../../../shared/limits.ts';
import { ACTIONS, type Answer } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { UPLOADS } from '../editor/attachment-editor.tsx';
import { DraftEditor } from '../editor/draft-editor.tsx';
import { changedFields } from '../editor/edited-draft.ts';
import { isCharacter, isSubmitKey } from '../parts/keys.ts';
import { Line } from '../parts/text.tsx';
import { versionOf } from './item-status.ts';
import { asTyped, withEndingsOf } from './line-endings.ts';
import type { OpenForm } from './open-form.ts';

interface Props {
  item: Item;
  form: OpenForm;
  /** False when the form comes back by itself, as after a reload. */
  takeFocus: boolean;
  /** Why it cannot be submitted, if it cannot. */
  obstacle: string | undefined;
  ready: boolean;
  onChange(form: OpenForm): void;
  onSubmit(answer: Answer): void;
  onCancel(): void;
}

export function DecisionForm({ item, form, takeFocus, obstacle, ready, onChange, onSubmit, onCancel }: Props) {
  const { action, text, owner, original, fields } = form;
  const { label, publishes } = ACTIONS[action];
  const prompt = ACTIONS[action].prompt(item);
  const isEdit = prompt?.kind === 'text';
  const body = useMemo(() => withEndingsOf(original, text), [original, text]);
  const changes = fields && changedFields(item, fields);
  const untouched = text === asTyped(original) && Object.keys(changes ?? {}).length === 0;
  const isUploading = useIsMutating(UPLOADS(item.id)) > 0;
  const isOutdated = form.version !== versionOf(item);
  const blocked = Boolean(obstacle) || isOutdated || !ready || isUploading || (isEdit && untouched);
  const element = useRef<HTMLFormElement>(null);

  // A layout effect, so that the very next key lands in the form.
  useLayoutEffect(() => {
    if (!takeFocus) return;
    const field = element.current?.querySelector('textarea');
    field?.setSelectionRange(field.value.length, field.value.length);
    // With no field the form itself takes the focus, and not its button, which a second Enter would press.
    (field ?? element.current)?.focus({ preventScroll: true });
    element.current?.scrollIntoView({ block: 'nearest' });
  }, [takeFocus]);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!blocked) onSubmit({ owner, text: body, fields: changes });
  }

  function cancel() {
    if ((untouched && !owner) || confirm('Discard what you typed?')) onCancel();
  }

  function acceptNewVersion() {
    element.current?.focus({ preventScroll: true });
    onChange({ ...form, version: versionOf(item) });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    // A confirmation has no field. More letters show that the key which opened it was the first of a word.
    const isStrayLetter = prompt?.kind === 'confirmation' && isCharacter(event) && !event.repeat;
    if (event.key === 'Escape' || isStrayLetter) cancel();
    if (isSubmitKey(event)) element.current?.requestSubmit();
  }

  const textField = prompt && prompt.kind !== 'confirmation' && (
    <label className="field">
      {prompt.optional ? `${prompt.question} (optional)` : prompt.question}
      <textarea
        dir="auto"
        className={isEdit ? 'editor' : undefined}
        required={!prompt.optional && !fields?.attachments.length}
        maxLength={isEdit ? undefined : LIMITS.noteLength}
        value={text}
        onChange={(event) => onChange({ ...form, text: event.target.value })}
      />
    </label>
  );

  return (
    <form
      ref={element}
      tabIndex={-1}
      aria-label={label}
      className="decision stack"
      onSubmit={submit}
      onKeyDown={onKeyDown}
    >
      {isOutdated && !obstacle && (
        <div role="alert" className="note warn spread">
          <p>
            The item changed after you opened this form.
            {isEdit && ` Saving replaces revision ${item.revision}, shown above.`}
          </p>
          <button type="button" onClick={acceptNewVersion}>
            I have read it
          </button>
        </div>
      )}
      {fields ? (
        <DraftEditor item={item} body={body} fields={fields} onChange={(next) => onChange({ ...form, fields: next })}>
          {textField}
        </DraftEditor>
      ) : (
        textField
      )}
      {action === 'hold' && (
        <label className="field">
          Owner (you, if empty)
          <input
            maxLength={LIMITS.nameLength}
            value={owner}
            onChange={(event) => onChange({ ...form, owner: event.target.value })}
          />
        </label>
      )}
      <p className={publishes ? 'note warn' : 'quiet'} role="status">
        <Line text={obstacle ?? prompt?.explanation ?? 'It is no longer on hold.'} />
        {original.includes('\r') && ' The line endings of the draft are kept.'}
      </p>
      <div className="buttons">
        <button type="submit" className={action === 'reject' ? 'danger' : 'primary'} aria-disabled={blocked}>
          {prompt?.submit ?? label}
        </button>
        <button type="button" className="plain" onClick={cancel}>
          Cancel
        </button>
      </div>
    </form>
  );
}
