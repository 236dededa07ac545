import { useMemo, useState } from 'react';
import { arrange, type Slot } from './arrange.ts';
import type { Entry } from './entry.ts';
import { type Use, useCardsInUse } from './use-cards-in-use.ts';

export interface Arrangement {
  slots: Slot[];
  inUse: string[];
  /** Entries that have no card yet, because theirs would push one that is in use. */
  unseen: Entry[];
  latest(id: string): Entry | undefined;
  engage(id: string, use: Use): void;
  release(id: string, ...uses: Use[]): void;
  /** Lets the cards move, and this one show new text, because the person has asked for that or has `decided` it. */
  catchUp(id?: string, decided?: boolean): void;
  /** The last such request, with the cards as they stood before it. */
  caughtUp: { id: string | undefined; decided: boolean; from: Slot[] } | undefined;
}

export function useArrangement(live: Entry[]): Arrangement {
  const { uses, engage, release, markDecided } = useCardsInUse();
  const [request, setRequest] = useState<{ id: string | undefined; decided: boolean }>();
  const [last, setLast] = useState({
    inputs: { live: [] as Entry[], uses, request },
    slots: [] as Slot[],
    caughtUp: undefined as Arrangement['caughtUp'],
  });

  const inUse = uses.map(({ id }) => id);
  const asked = request === last.inputs.request ? undefined : request;
  if (asked || live !== last.inputs.live || uses !== last.inputs.uses) {
    const typedIn = uses.filter(({ use }) => use === 'form').map(({ id }) => id);
    setLast({
      inputs: { live, uses, request },
      slots: arrange(last.slots, live, { inUse: asked ? [] : inUse, typedIn, asked: asked?.id }),
      caughtUp: asked ? { ...asked, from: last.slots } : last.caughtUp,
    });
  }

  const byId = useMemo(() => new Map(live.map((entry) => [entry.id, entry])), [live]);
  const shown = new Set(last.slots.map(({ entry }) => entry.id));
  return {
    slots: last.slots,
    caughtUp: last.caughtUp,
    inUse,
    unseen: live.filter(({ id }) => !shown.has(id)),
    latest: (id) => byId.get(id),
    engage,
    release,
    catchUp(id, decided = false) {
      if (id && decided) markDecided(id);
      setRequest({ id, decided });
    },
  };
}
