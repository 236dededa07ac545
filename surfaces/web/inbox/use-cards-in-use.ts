import { useCallback, useEffect, useRef, useState } from 'react';

export type Use = 'pointer' | 'keyboard' | 'form';

interface CardInUse {
  id: string;
  use: Use;
}

const cardAt = (target: EventTarget | null) => (target instanceof Element ? target.closest('article')?.id : undefined);

/** Which cards the person is pointing at, is working on by keyboard, or has a form open in. */
export function useCardsInUse() {
  const [uses, setUses] = useState<CardInUse[]>([]);
  /** The card just decided. If it slides under a pointer that has not moved since, nobody is pointing at it. */
  const decided = useRef<string>(undefined);

  const engage = useCallback((id: string, use: Use) => {
    const isSame = (one: CardInUse) => one.id === id && one.use === use;
    setUses((now) => (now.some(isSame) ? now : [...now, { id, use }]));
  }, []);
  const release = useCallback((id: string, ...ended: Use[]) => {
    const ends = (one: CardInUse) => one.id === id && ended.includes(one.use);
    setUses((now) => (now.some(ends) ? now.filter((one) => !ends(one)) : now));
  }, []);

  // On the document, because a card gets no "leave" event when the button under the pointer is removed.
  useEffect(() => {
    function moveTo(use: Use, id?: string) {
      setUses((now) => {
        if (now.find((one) => one.use === use)?.id === id) return now;
        return [...now.filter((one) => one.use !== use), ...(id ? [{ id, use }] : [])];
      });
    }
    const listening = new AbortController();
    function on<Name extends keyof DocumentEventMap>(name: Name, listener: (event: DocumentEventMap[Name]) => void) {
      document.addEventListener(name, listener, { signal: listening.signal, capture: true });
    }
    function point({ type, target }: PointerEvent) {
      if (type !== 'pointerover') decided.current = undefined;
      moveTo('pointer', cardAt(target) === decided.current ? undefined : cardAt(target));
    }
    for (const name of ['pointerover', 'pointermove', 'pointerdown'] as const) on(name, point);
    // A touch fires this as soon as the finger lifts, while the person is still reading the card.
    on('pointerout', ({ pointerType, relatedTarget }) => pointerType === 'touch' || relatedTarget || moveTo('pointer'));
    // A click leaves the focus on a card long after the person has moved on, so only the keyboard's focus counts.
    on('focusin', ({ target }) => (target as Element).matches(':focus-visible') && moveTo('keyboard', cardAt(target)));
    on('keydown', ({ target }) => moveTo('keyboard', cardAt(target)));
    on('pointerdown', () => moveTo('keyboard'));
    on('focusout', ({ target, relatedTarget }) => cardAt(target) === cardAt(relatedTarget) || moveTo('keyboard'));
    return () => listening.abort();
  }, []);

  function markDecided(id: string) {
    decided.current = id;
    release(id, 'pointer');
  }

  return { uses, engage, release, markDecided };
}
