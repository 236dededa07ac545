import { type KeyboardEvent, useEffect, useId, useRef, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import type { Item } from '../../../shared/item.ts';
import { itemPath, openPage } from '../frame/navigation.tsx';
import type { Arrangement } from '../inbox/use-arrangement.ts';
import { shortcutOf } from '../parts/keys.ts';
import { Problem } from '../parts/states.tsx';
import { useToast } from '../parts/toast.tsx';
import { useWrite } from '../reading.ts';
import { ActionBar } from './action-bar.tsx';
import { CardHead } from './card-head.tsx';
import { CardNotes, isFinished } from './card-notes.tsx';
import { CHOICES, type Choice, choicesFor, type Decision, submitDecision } from './choices.ts';
import { DecisionForm } from './decision-form.tsx';
import { Draft } from './draft.tsx';
import { asTyped } from './line-endings.ts';
import { versionOf, whatChanged } from './standing.ts';
import { useUnsaved } from './unsaved.ts';
import { useSteady } from './use-steady.ts';

interface Props {
  /** What is on screen, and so what every decision names. */
  item: Item;
  arrangement: Arrangement;
  ladders: string[];
  inList: boolean;
}

function isOnScreen(element: HTMLElement | null): boolean {
  const box = element?.querySelector('.draft')?.getBoundingClientRect();
  return Boolean(box && box.bottom > 0 && box.top < innerHeight);
}

export function Card({ item, arrangement, ladders, inList }: Props) {
  const { id } = item;
  const { engage, release, catchUp } = arrangement;
  const card = useRef<HTMLElement>(null);
  const headingId = useId();
  const toast = useToast();
  const [unsaved, setUnsaved] = useUnsaved(id);
  const [openedHere, setOpenedHere] = useState(false);
  const write = useWrite((decision: Decision) => submitDecision(item, decision));
  const ready = useSteady(card, versionOf(item)) && !write.isPending;

  const latest = arrangement.latest(id) ?? item;
  const change = versionOf(latest) === versionOf(item) || write.isPending ? undefined : whatChanged(item, latest);
  const choices = choicesFor(item, ladders);
  const brief = inList && isFinished(item);
  const typing = unsaved !== undefined;

  useEffect(() => (typing ? engage(id, 'form') : release(id, 'form')), [typing, id, engage, release]);
  useEffect(() => () => release(id, 'pointer', 'focus', 'form'), [id, release]);

  function closeForm() {
    if (card.current?.contains(document.activeElement)) card.current.focus({ preventScroll: true });
    setUnsaved(undefined);
    release(id, 'form');
    write.reset();
  }

  async function decide(decision: Decision) {
    try {
      await write.mutateAsync(decision);
    } catch (error) {
      // The card shows the refusal. One that no longer exists still has to say so.
      if (!card.current) toast(messageOf(error));
      return;
    }
    closeForm();
    toast(CHOICES[decision.choice].done);
    catchUp(id);
  }

  function choose(choice: Choice) {
    if (change || typing || write.isPending) return;
    // The button is about to go, and the focus must not go with it.
    card.current?.focus({ preventScroll: true });
    if (!CHOICES[choice].form) return void (ready && decide({ choice }));
    const original = choice === 'edit' ? (item.text ?? '') : '';
    write.reset();
    setOpenedHere(true);
    setUnsaved({ choice, original, text: asTyped(original), owner: '' });
  }

  function showChange() {
    card.current?.focus({ preventScroll: true });
    write.reset();
    catchUp(id);
  }

  function onKeyDown(event: KeyboardEvent) {
    const key = shortcutOf(event.nativeEvent);
    const choice = key && choices.find((one) => CHOICES[one].key === key);
    if (key === 'o' && inList) openPage(itemPath(id));
    if (!choice || event.repeat) return;
    event.preventDefault();
    if (isOnScreen(card.current)) choose(choice);
    else card.current?.scrollIntoView({ block: 'nearest' });
  }

  function obstacleTo(choice: Choice): string | undefined {
    if (change) return 'The item has changed. Choose Show to read it first; what you typed stays.';
    return choices.includes(choice) ? undefined : 'The item is past this step. Copy anything that you want to keep.';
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
      onPointerEnter={() => engage(id, 'pointer')}
      // A finger that has lifted is still over the card.
      onPointerLeave={({ pointerType }) => pointerType !== 'touch' && release(id, 'pointer')}
      onFocus={() => engage(id, 'focus')}
      onBlur={({ relatedTarget }) => card.current?.contains(relatedTarget) || release(id, 'focus')}
    >
      <CardHead item={item} headingId={headingId} />
      <Draft item={item} brief={brief} />
      <CardNotes item={item} brief={brief} />
      <Problem error={write.error} />
      {unsaved && (
        <DecisionForm
          unsaved={unsaved}
          takeFocus={openedHere}
          obstacle={obstacleTo(unsaved.choice)}
          ready={ready}
          onChange={setUnsaved}
          onSubmit={decide}
          onCancel={closeForm}
        />
      )}
      <ActionBar
        item={item}
        choices={typing ? [] : choices}
        change={change}
        ready={ready}
        linked={inList}
        onChoose={choose}
        onShowChange={showChange}
      />
    </article>
  );
}
