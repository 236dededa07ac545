import { type KeyboardEvent, type RefObject, useState } from 'react';
import { ACTIONS, type ActionName, type Prompt } from '../../../shared/model/actions.ts';
import { useTypingGuard } from '../parts/input-guard.tsx';
import { isModifier, isSubmitKey, shortcutOf } from '../parts/keys.ts';
import { useToast } from '../parts/toast.tsx';

interface Options {
  card: RefObject<HTMLElement | null>;
  /** Changes when the items that a decision is about do. */
  version: string;
  promptOf(action: ActionName): Prompt | undefined;
  /** The actions that can be started now. */
  available: ActionName[];
  start(action: ActionName): void;
}

function isTextOnScreen(card: HTMLElement | null): boolean {
  const boxes = Array.from(card?.querySelectorAll('.draft') ?? [], (draft) => draft.getBoundingClientRect());
  return boxes.some(({ top, bottom }) => bottom > 0 && top < innerHeight);
}

/**
 * A letter only chooses an action, because no pause tells a shortcut from a slow typist's word. It opens the action's
 * form, so that the letters after it land there. An action with no form is `pending`: Ctrl-Enter takes it, and any other
 * key drops it.
 */
export function useCardKeys({ card, version, promptOf, available, start }: Options) {
  const guard = useTypingGuard();
  const toast = useToast();
  const [chosen, setChosen] = useState<{ action: ActionName; version: string }>();
  const pending = available.find((action) => action === chosen?.action && version === chosen.version);
  const dropPending = () => setChosen(undefined);

  function choose(action: ActionName) {
    // Off any button, which a space after this letter would press.
    card.current?.focus({ preventScroll: true });
    if (!isTextOnScreen(card.current)) {
      card.current?.scrollIntoView({ block: 'nearest' });
      return toast('Nothing was done, because the draft was off screen. Read it, then press again.');
    }
    setChosen({ action, version });
    toast(`${ACTIONS[action].label}? Press Ctrl-Enter or ⌘-Enter.`);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.repeat || isModifier(event)) return;
    dropPending();
    if (pending && isSubmitKey(event)) return start(pending);
    const key = shortcutOf(event.nativeEvent);
    const action = available.find((name) => ACTIONS[name].key === key);
    if (!action) return;
    const prompt = promptOf(action);
    // Someone who believes that they are typing a reason ends it with Ctrl-Enter, which must find nothing to confirm.
    if (guard.isTyping && (!prompt || prompt.kind === 'confirmation')) return;
    event.preventDefault();
    if (prompt) start(action);
    else choose(action);
  }

  return { pending, onKeyDown, dropPending };
}
