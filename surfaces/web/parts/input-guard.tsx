// Stops two kinds of slip on every page: the second click of a double click, which lands on whatever the first one
// brought under the pointer, and words typed while no field has the focus.
import { createContext, type ReactNode, useContext, useEffect, useState } from 'react';
import { TypingGuard } from '../../../shared/typing-guard.ts';
import { useToast } from './toast.tsx';

export const LOOKED_LIKE_TYPING = 'Nothing was done: that looked like typing. Wait a moment, then press one key.';

const FIELDS = 'input, textarea, select';
const MODIFIERS = ['Shift', 'Control', 'Alt', 'Meta'];

const GuardContext = createContext<TypingGuard | undefined>(undefined);

export const useTypingGuard = () => useContext(GuardContext) as TypingGuard;

const isIn = ({ target }: Event, selector: string) => target instanceof Element && target.closest(selector) !== null;

function ignoredKeyLine(event: KeyboardEvent): string {
  const needsCard = !isIn(event, 'article') && document.querySelector('article');
  return `“${event.key}” does nothing here. ${needsCard ? 'Press j to choose a card, or' : 'Press'} ? for the shortcuts.`;
}

export function InputGuard({ children }: { children: ReactNode }) {
  const [guard] = useState(() => new TypingGuard());
  const toast = useToast();

  useEffect(() => {
    function beforeHandlers({ key }: KeyboardEvent) {
      if (!MODIFIERS.includes(key)) guard.recordKey();
    }
    // Typing is a character that no shortcut took (they all call preventDefault), or a Space or Enter right after a
    // character. Alone, those two page through a draft or press a button.
    let wasCharacter = false;
    function afterHandlers(event: KeyboardEvent) {
      if (MODIFIERS.includes(event.key)) return;
      const endsWord = wasCharacter && !guard.followedQuiet && (event.key === ' ' || event.key === 'Enter');
      wasCharacter = /^\S$/u.test(event.key) && !event.ctrlKey && !event.metaKey && !isIn(event, FIELDS);
      const isIgnored = wasCharacter && !event.defaultPrevented;
      if (isIgnored && !event.repeat) toast(guard.followedQuiet ? ignoredKeyLine(event) : LOOKED_LIKE_TYPING);
      if (endsWord || isIgnored) guard.recordTyping();
    }
    // `detail` counts the clicks in a row, and is 0 when Space or Enter pressed the button.
    function onClick(event: MouseEvent) {
      const isTyped = event.detail === 0 && guard.isTyping;
      if (!isIn(event, 'button') || !(isTyped || event.detail > 1)) return;
      event.preventDefault();
      event.stopPropagation();
      if (isTyped) toast(LOOKED_LIKE_TYPING);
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
