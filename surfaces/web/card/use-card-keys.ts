import { type KeyboardEvent, type RefObject, useEffect, useEffectEvent, useState } from 'react';
import { ACTIONS, type ActionName } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { LOOKED_LIKE_TYPING, useTypingGuard } from '../parts/input-guard.tsx';
import { shortcutOf } from '../parts/keys.ts';
import { useToast } from '../parts/toast.tsx';

interface Options {
  card: RefObject<HTMLElement | null>;
  item: Item;
  /** The actions that can be started now. */
  available: ActionName[];
  /** The card has stood still for long enough to take a decision. */
  ready: boolean;
  start(action: ActionName): void;
}

export const JUST_MOVED = 'Nothing was done, because the card had just moved or changed. Try again.';

function isTextOnScreen(card: HTMLElement | null): boolean {
  const box = card?.querySelector('.draft')?.getBoundingClientRect();
  return Boolean(box && box.bottom > 0 && box.top < innerHeight);
}

/**
 * A key that opens a form does so at once, so that the letters after it land in the form. A key that decides is
 * `pending` until it is clear that no other key follows.
 */
export function useCardKeys({ card, item, available, ready, start }: Options) {
  const guard = useTypingGuard();
  const toast = useToast();
  const [pending, setPending] = useState<ActionName>();

  const finish = useEffectEvent((action: ActionName, isAlone: boolean) => {
    setPending(undefined);
    if (!isAlone) toast(LOOKED_LIKE_TYPING);
    else if (card.current?.contains(document.activeElement) && available.includes(action)) start(action);
  });
  useEffect(() => {
    if (!pending) return;
    // The card moved or changed during the wait, so the key was not meant for what it shows now.
    if (!ready) {
      toast(JUST_MOVED);
      return setPending(undefined);
    }
    let isCurrent = true;
    void guard.isAlone().then((isAlone) => isCurrent && finish(pending, isAlone));
    return () => {
      isCurrent = false;
    };
  }, [pending, ready, guard, toast]);

  function onKeyDown(event: KeyboardEvent) {
    const key = shortcutOf(event.nativeEvent);
    const action = available.find((name) => ACTIONS[name].key === key);
    if (!action || event.repeat) return;
    event.preventDefault();
    if (ACTIONS[action].prompt(item)) return start(action);
    // Off any button, which a space after this letter would press.
    card.current?.focus({ preventScroll: true });
    if (isTextOnScreen(card.current)) return setPending(action);
    card.current?.scrollIntoView({ block: 'nearest' });
    toast('Nothing was done, because the draft was off screen. Read it, then press again.');
  }

  return { pending, onKeyDown };
}
