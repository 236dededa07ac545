// What a person has typed on a card is kept in the tab, so it outlives a reload, another page and a new sign-in.
import { useState } from 'react';
import type { Choice } from './choices.ts';

export interface Unsaved {
  choice: Choice;
  text: string;
  owner: string;
  /** For an edit, the text that it began from. */
  original: string;
}

function read(key: string): Unsaved | undefined {
  return JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined;
}

export function useUnsaved(id: string): [Unsaved | undefined, (unsaved: Unsaved | undefined) => void] {
  const key = `unsaved:${id}`;
  const [unsaved, setUnsaved] = useState(() => read(key));
  return [
    unsaved,
    (next) => {
      setUnsaved(next);
      if (next) sessionStorage.setItem(key, JSON.stringify(next));
      else sessionStorage.removeItem(key);
    },
  ];
}

export function forgetUnsaved(): void {
  sessionStorage.clear();
}
