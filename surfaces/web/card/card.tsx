import { type KeyboardEvent, useEffect, useId, useRef, useState } from 'react';
import { hasCode, messageOf } from '../../../shared/errors.ts';
import { ACTIONS, type ActionName, type Answer, offeredActions, viewedOf } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { actionApi, call } from '../api.ts';
import { fieldsOf } from '../editor/edited-draft.ts';
import { itemPath, openPage } from '../frame/navigation.tsx';
import type { Arrangement } from '../inbox/use-arrangement.ts';
import { shortcutOf } from '../parts/keys.ts';
import { Problem } from '../parts/states.tsx';
import { useNow } from '../parts/time.tsx';
import { useToast } from '../parts/toast.tsx';
import { useSteady } from '../parts/use-steady.ts';
import { useWrite } from '../queries.ts';
import { ActionBar } from './action-bar.tsx';
import { CardHead } from './card-head.tsx';
import { CardNotes, isFinished } from './card-notes.tsx';
import { DecisionForm } from './decision-form.tsx';
import { Draft } from './draft.tsx';
import { DraftContext } from './draft-context.tsx';
import { versionOf, whatChanged } from './item-status.ts';
import { hasLastChange, LastChange } from './last-change.tsx';
import { asTyped } from './line-endings.ts';
import { MarkdownHint } from './markdown-hint.tsx';
import { useOpenForm } from './open-form.ts';
import { useCardKeys } from './use-card-keys.ts';

const JUST_MOVED = 'Nothing was done, because the card had just moved or changed. Try again.';

interface Props {
  /** The version on screen, which every decision names. It may be older than the store's. */
  item: Item;
  arrangement: Arrangement;
  ladders: string[];
  inList: boolean;
}

export function Card({ item, arrangement, ladders, inList }: Props) {
  const { id } = item;
  const { engage, release, catchUp } = arrangement;
  const card = useRef<HTMLElement>(null);
  const headingId = useId();
  const toast = useToast();
  const [form, setForm] = useOpenForm(id);
  const [openedHere, setOpenedHere] = useState(false);
  const write = useWrite(([action, answer]: [ActionName, Answer]) =>
    ACTIONS[action].call(actionApi, viewedOf(item), answer),
  );

  const version = versionOf(item);
  const latest = arrangement.latest(id) ?? item;
  const change = versionOf(latest) === version || write.isPending ? undefined : whatChanged(item, latest);
  const offered = offeredActions(item, ladders, useNow());
  const brief = inList && isFinished(item);
  const hasForm = form !== undefined;
  const available = change || hasForm || write.isPending ? [] : offered;
  // A confirmation has nothing to fill in, so it too must have been on screen for a moment.
  const isConfirming = form && ACTIONS[form.action].prompt(item)?.kind === 'confirmation';
  const ready = useSteady(card, `${version}:${isConfirming === true}`) && !write.isPending;
  const keys = useCardKeys({ card, item, available, start });
  const button = { item, ready, pending: keys.pending, onChoose: start };
  // The editor's preview stands in for the draft, unless the draft has changed since the editor opened.
  const isEditingThis = form?.fields && form.version === version;

  useEffect(() => (hasForm ? engage(id, 'form') : release(id, 'form')), [hasForm, id, engage, release]);
  useEffect(() => () => release(id, 'pointer', 'keyboard', 'form'), [id, release]);

  /** Called before a button or form goes away, which would otherwise drop the focus. */
  const focusCard = () => card.current?.focus({ preventScroll: true });

  function closeForm() {
    if (card.current?.contains(document.activeElement)) focusCard();
    setForm(undefined);
    release(id, 'form');
    write.reset();
  }

  async function decide(action: ActionName, answer: Answer) {
    let result: { item: Item };
    try {
      result = await write.mutateAsync([action, answer]);
    } catch (error) {
      // The card shows the error, unless it has left the page meanwhile.
      if (card.current) return;
      const now = await call('show', { id }).catch(() => undefined);
      const isOvertaken = now && hasCode(error, 'CONFLICT');
      toast(isOvertaken ? `Not ${ACTIONS[action].participle}. ${whatChanged(item, now.item)}` : messageOf(error));
      return;
    }
    closeForm();
    toast(ACTIONS[action].done);
    // A new revision is the next thing to decide.
    catchUp(id, result.item.revision === item.revision);
  }

  function start(action: ActionName) {
    if (!available.includes(action)) return;
    focusCard();
    const prompt = ACTIONS[action].prompt(item);
    if (!prompt) return ready ? void decide(action, {}) : toast(JUST_MOVED);
    const isEdit = prompt.kind === 'text';
    const original = isEdit ? (item.text ?? '') : '';
    write.reset();
    setOpenedHere(true);
    setForm({
      action,
      version,
      original,
      text: asTyped(original),
      owner: '',
      fields: isEdit ? fieldsOf(item) : undefined,
    });
  }

  function showChange() {
    focusCard();
    write.reset();
    catchUp(id);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (shortcutOf(event.nativeEvent) !== 'o' || !inList) return keys.onKeyDown(event);
    event.preventDefault();
    openPage(itemPath(id));
  }

  function obstacleTo(action: ActionName): string | undefined {
    if (change) return 'The item has changed. Choose Show to read it first; what you typed stays.';
    return offered.includes(action) ? undefined : 'The item is past this step. Copy anything that you want to keep.';
  }

  return (
    <article
      ref={card}
      id={id}
      tabIndex={-1}
      aria-labelledby={headingId}
      aria-busy={write.isPending}
      className={`card ${item.state}${brief ? ' brief' : ''}`}
      onKeyDown={onKeyDown}
      onBlur={keys.dropPending}
    >
      <CardHead item={item} headingId={headingId} />
      {item.context && !brief && <DraftContext text={item.context} />}
      {!isEditingThis && <Draft item={item} brief={brief} />}
      {offered.includes('format') && !hasForm && <MarkdownHint {...button} />}
      {inList && hasLastChange(item) && <LastChange item={item} />}
      <CardNotes item={item} brief={brief} />
      <Problem error={write.error} />
      {form && (
        <DecisionForm
          item={item}
          form={form}
          takeFocus={openedHere}
          obstacle={obstacleTo(form.action)}
          ready={ready}
          onChange={setForm}
          onSubmit={(answer) => decide(form.action, answer)}
          onCancel={closeForm}
        />
      )}
      <ActionBar
        {...button}
        actions={hasForm ? [] : offered.filter((action) => action !== 'format')}
        change={change}
        linked={inList}
        onShowChange={showChange}
      />
    </article>
  );
}
