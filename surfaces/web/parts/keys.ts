import { useEffect, useEffectEvent } from 'react';

type Key = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey'>;

export const isModifier = ({ key }: Key) => ['Shift', 'Control', 'Alt', 'Meta'].includes(key);
export const isCharacter = ({ key, ctrlKey, metaKey }: Key) => /^\S$/u.test(key) && !ctrlKey && !metaKey;
export const isSubmitKey = ({ key, ctrlKey, metaKey }: Key) => key === 'Enter' && (ctrlKey || metaKey);

/** What takes typed text. A checkbox does not: for the keyboard it is a button. */
export const FIELDS = 'input:not([type=checkbox]), textarea, select';

/** The key, unless it is being typed into a field, belongs to the browser, or falls on a dialog. */
export function shortcutOf({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): string | undefined {
  const taken = target instanceof Element && target.closest(`${FIELDS}, form, dialog`);
  return taken || ctrlKey || metaKey || altKey ? undefined : key;
}

export function useShortcuts(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[shortcutOf(event) ?? ''];
    if (!action) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    // On the document, so that it runs before the input guard's listener on the window.
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
