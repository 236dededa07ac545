import { useState } from 'react';

/** State that is kept in the tab's storage, so that what a person typed outlives a reload and a new sign-in. */
export function useKept<Value>(key: string): [Value | undefined, (value: Value | undefined) => void] {
  const [value, setValue] = useState<Value | undefined>(
    () => JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? undefined,
  );
  return [
    value,
    (next) => {
      setValue(next);
      if (next) sessionStorage.setItem(key, JSON.stringify(next));
      else sessionStorage.removeItem(key);
    },
  ];
}
