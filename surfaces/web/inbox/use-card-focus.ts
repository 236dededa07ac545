import { useEffect, useEffectEvent } from 'react';
import { useShortcuts } from '../parts/keys.ts';
import type { Arrangement } from './use-arrangement.ts';

function focusCard(id: string | undefined): void {
  const card = document.getElementById(id ?? '');
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: 'nearest' });
}

/** Moves the focus from card to card: by key, and to the next one after a decision. */
export function useCardFocus({ slots, caughtUp, catchUp }: Arrangement): void {
  function step(by: number) {
    const focused = document.activeElement?.closest('article')?.id;
    const place = slots.findIndex(({ entry }) => entry.id === focused);
    focusCard(slots[place < 0 ? 0 : place + by]?.entry.id);
  }
  useShortcuts({
    j: () => step(1),
    k: () => step(-1),
    '.': () => catchUp(document.activeElement?.closest('article')?.id),
  });

  const moveOn = useEffectEvent(({ id, decided, from }: NonNullable<Arrangement['caughtUp']>) => {
    const place = from.findIndex(({ entry }) => entry.id === id);
    // A held or returned draft stays in its section. It must lose the focus too, or the next key would act on it.
    const mustLeave = decided && document.activeElement?.id === id;
    if (place < 0 || !(mustLeave || document.activeElement === document.body)) return;
    const remaining = slots.filter(({ section }) => section === from[place]?.section).map(({ entry }) => entry.id);
    const nearest = [...from.slice(place), ...from.slice(0, place).reverse()].map(({ entry }) => entry.id);
    const next = nearest.find((one) => remaining.includes(one) && !(decided && one === id));
    if (next) focusCard(next);
    else document.querySelector('main')?.focus({ preventScroll: true });
  });
  useEffect(() => caughtUp && moveOn(caughtUp), [caughtUp]);
}
