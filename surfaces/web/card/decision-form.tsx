import { useIsMutating } from '@tanstack/react-query';
import { type KeyboardEvent, type SubmitEvent, useLayoutEffect, useMemo, useRef } from 'react';
import { LIMITS } from '../../../shared/limits.ts';
import { ACTIONS, type Prompt } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { UPLOADS } from '../editor/attachment-editor.tsx';
import { DraftEditor } from '../editor/draft-editor.tsx';
import { changedFields, hasHeaders } from '../editor/edited-draft.ts';
import { LivePreviews } from '../editor/live-preview.tsx';
import { TimeField, useReading } from '../editor/time-field.tsx';
import { useSession } from '../frame/session.ts';
import { isCharacter, isSubmitKey } from '../parts/keys.ts';
import { Line } from '../parts/text.tsx';
import { localTime } from '../parts/time.tsx';
import { asVoteIfSo, type Decision } from './decisions.ts';
import { HoldOwner } from './hold-owner.tsx';
import { asTyped, withEndingsOf } from './line-endings.ts';
import type { OpenForm } from './open-form.ts';

interface Props {
  /** What the decision is about, and the one of them that an edit starts from. */
  items: Item[];
  item: Item;
  version: string;
  form: OpenForm;
  prompt: Prompt | undefined;
  /** False when the form comes back by itself, as after a reload. */
  takeFocus: boolean;
  /** Why it cannot be submitted, if it cannot. */
  obstacle: string | undefined;
  ready: boolean;
  onChange(form: OpenForm): void;
  onSubmit(decision: Decision): void;
  onCancel(): void;
}

export function DecisionForm(props: Props) {
  const { items, item, version, form, prompt, takeFocus, obstacle, ready, onChange, onSubmit, onCancel } = props;
  const { action, text, owner, original, fields } = form;
  const { label, publishes } = ACTIONS[action];
  const { principal } = useSession();
  const isEdit = prompt?.kind === 'text';
  const isTime = prompt?.kind === 'time';
  const typed = useMemo(() => withEndingsOf(original, text), [original, text]);
  // Like any other field, a text that is unchanged is not sent, so that each item of a group keeps its own.
  const body = fields && typed === item.text ? undefined : typed;
  const reading = useReading(isTime ? text : '');
  const changes = fields && changedFields(item, fields);
  const untouched = text === asTyped(original) && Object.keys(changes ?? {}).length === 0;
  const isUploading = useIsMutating(UPLOADS(item.id)) > 0;
  const isOutdated = form.version !== version;
  const mustWait = Boolean(obstacle) || isOutdated || !ready || isUploading;
  const blocked = mustWait || (isEdit && untouched) || (isTime && reading?.at === undefined);
  const element = useRef<HTMLFormElement>(null);

  // A layout effect, so that the very next key lands in the form.
  useLayoutEffect(() => {
    if (!takeFocus) return;
    const field = element.current?.querySelector('textarea') ?? element.current?.querySelector('input');
    field?.setSelectionRange(field.value.length, field.value.length);
    // With no field the form itself takes the focus, and not its button, which a second Enter would press.
    (field ?? element.current)?.focus({ preventScroll: true });
    element.current?.scrollIntoView({ block: 'nearest' });
  }, [takeFocus]);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (blocked) return;
    const late = prompt?.kind === 'confirmation' ? prompt.late : undefined;
    onSubmit({ action, owner, late, text: reading?.at ? localTime(reading.at) : body, fields: changes });
  }

  function cancel() {
    if ((untouched && !owner) || confirm('Discard what you typed?')) onCancel();
  }

  function acceptNewVersion() {
    element.current?.focus({ preventScroll: true });
    onChange({ ...form, version });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing) return;
    // A confirmation has no field. More letters show that the key which opened it was the first of a word.
    const isStrayLetter = prompt?.kind === 'confirmation' && isCharacter(event) && !event.repeat;
    if (event.key === 'Escape' || isStrayLetter) cancel();
    if (isSubmitKey(event)) element.current?.requestSubmit();
  }

  const textField = (prompt?.kind === 'text' || prompt?.kind === 'reason') && (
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
            {action === 'edit' && ` Saving replaces revision ${item.revision}, shown above.`}
          </p>
          <button type="button" onClick={acceptNewVersion}>
            I have read it
          </button>
        </div>
      )}
      {isEdit && item.kind === 'message' ? (
        <div className="draft-editor">
          {fields ? (
            <DraftEditor
              formId={item.id}
              personality={item.personalityId}
              hasHeaders={hasHeaders(item)}
              fields={fields}
              onChange={(next) => onChange({ ...form, fields: next })}
            >
              {textField}
            </DraftEditor>
          ) : (
            textField
          )}
          <LivePreviews {...{ items, body, changes }} />
        </div>
      ) : (
        textField
      )}
      {isTime && (
        <TimeField
          label="When?"
          typed={text}
          reading={reading}
          onChange={(typed) => onChange({ ...form, text: typed })}
        />
      )}
      {action === 'hold' && (
        <HoldOwner items={items} owner={owner} onChange={(named) => onChange({ ...form, owner: named })} />
      )}
      <p className={publishes ? 'note warn' : 'quiet'} role="status">
        <Line text={obstacle ?? prompt?.explanation ?? 'It is no longer on hold.'} />
        {original.includes('\r') && ' The line endings of the draft are kept.'}
      </p>
      <div className="buttons">
        <button type="submit" className={action === 'reject' ? 'danger' : 'primary'} aria-disabled={blocked}>
          {asVoteIfSo(prompt?.submit ?? label, action, items, principal)}
          {isEdit && items.length > 1 && ` for all ${items.length}`}
        </button>
        {action === 'move' && (
          <button
            type="button"
            aria-disabled={mustWait}
            onClick={() => mustWait || onSubmit({ action, clearsTime: true })}
          >
            Clear the time
          </button>
        )}
        <button type="button" className="plain" onClick={cancel}>
          Cancel
        </button>
      </div>
    </form>
  );
}
