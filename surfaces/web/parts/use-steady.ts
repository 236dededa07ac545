import { type RefObject, useLayoutEffect, useState } from 'react';

/** Longer than a double click, and than it takes to stop a finger that is on its way. */
const SETTLE_MS = 600;

/**
 * False for a moment after the element appears, moves on the page or shows another version, so that a click or a key
 * meant for what was there before decides nothing.
 */
export function useSteady(element: RefObject<HTMLElement | null>, version: string): boolean {
  const [steadyAt, setSteadyAt] = useState<string>();

  useLayoutEffect(() => {
    let top: number | undefined;
    let timer: number | undefined;
    function measure() {
      if (element.current?.offsetTop === top) return;
      top = element.current?.offsetTop;
      setSteadyAt(undefined);
      clearTimeout(timer);
      timer = window.setTimeout(() => setSteadyAt(version), SETTLE_MS);
    }
    // Rows of one height can change places while the page keeps its size.
    const [resized, rearranged] = [new ResizeObserver(measure), new MutationObserver(measure)];
    const main = document.querySelector('main') as HTMLElement;
    resized.observe(main);
    rearranged.observe(main, { childList: true, subtree: true });
    return () => {
      resized.disconnect();
      rearranged.disconnect();
      clearTimeout(timer);
    };
  }, [element, version]);

  return steadyAt === version;
}
