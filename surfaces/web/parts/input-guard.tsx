// Stops two kinds of slip on every page: the second click of a double click, which lands on whatever the first one
// brought under the pointer, and words typed while no field has the focus.
import { createContext, type ReactNode, useContext, useEffect, useState } from 'react';
import { TypingGuard } from '../../../shared/typing-guard.ts';
import { FIELDS, isCharacter, isModifier } from './keys.ts';
import { useToast } from './toast.tsx';

const LOOKED_LIKE_TYPING = 'Nothing was done: that looked like typing. Wait a moment, then press one key.';

const GuardContext = createContext<TypingGuard | undefined>(undefined);

export const useTypingGuard = () => useContext(GuardContext) as TypingGuard;

const isIn = ({ target }: Event, selector: string) => target instanceof Element && target.closest(selector) !== null;

function ignoredKeyLine(event: KeyboardEvent): string {
  const needsCard = !isIn(event, 'article') && document.querySelector('article');
  return `“${event.key}” does nothing here. ${needsCard ? 'Press j to choose a card, or' : 'Press'} ? for the shortcuts.`;
}

/** Moves the focus from a button to what holds it, so that the Space or Enter that ends a word presses nothing. */
function leaveButton(): void {
  const button = document.activeElement?.closest<HTMLElement>('button, [type=checkbox]');
  button?.blur();
  button?.parentElement?.closest<HTMLElement>('[tabindex], dialog')?.focus({ preventScroll: true });
}

export function InputGuard({ children }: { children: ReactNode }) {
  const [guard] = useState(() => new TypingGuard());
  const toast = useToast();

  useEffect(() => {
    function beforeHandlers(event: KeyboardEvent) {
      if (!isModifier(event)) guard.recordKey();
    }
    // Typing is a character that no shortcut took (they all call preventDefault), or a Space right after a character.
    let wasCharacter = false;
    function afterHandlers(event: KeyboardEvent) {
      if (isModifier(event)) return;
      const endsWord = wasCharacter && !guard.followedQuiet && event.key === ' ';
      wasCharacter = isCharacter(event) && !isIn(event, FIELDS);
      const isIgnored = wasCharacter && !event.defaultPrevented;
      if (isIgnored && !event.repeat) toast(guard.followedQuiet ? ignoredKeyLine(event) : LOOKED_LIKE_TYPING);
      if (endsWord || isIgnored) guard.recordTyping();
      if (wasCharacter) leaveButton();
    }
    // `detail` counts the clicks in a row.
    function onClick(event: MouseEvent) {
      if (!isIn(event, 'button') || event.detail < 2) return;
      event.preventDefault();
      event.stopPropagation();
    }

    const listening = new AbortController();
    const { signal } = listening;
    addEventListener('keydown', beforeHandlers, { signal, capture: true });
    addEventListener('keydown', afterHandlers, { signal });
    addEventListener('click', onClick, { signal, capture: true });
    guard.restart();
    return () => {
      listening.abort();
      guard.stop();
    };
  }, [guard, toast]);

  return <GuardContext value={guard}>{children}</GuardContext>;
}
