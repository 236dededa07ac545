import { type RefObject, useEffect, useRef, useState } from 'react';

/** Scroll positions are rounded. */
const SLACK_PX = 2;

/**
 * Whether every line in a scrolling box has been on screen. What has been seen grows only from the top and without a
 * gap, so a jump to the end counts for nothing. `showNext` scrolls to the first line that is left.
 */
export function useReadThrough(box: RefObject<HTMLElement | null>) {
  const seenTo = useRef(0);
  const [isRead, setRead] = useState(false);

  useEffect(() => {
    const element = box.current;
    if (!element) return;
    function measure() {
      const { scrollTop, clientHeight, scrollHeight } = element as HTMLElement;
      if (scrollTop <= seenTo.current + SLACK_PX) seenTo.current = Math.max(seenTo.current, scrollTop + clientHeight);
      setRead(clientHeight > 0 && seenTo.current + SLACK_PX >= scrollHeight);
    }
    const resized = new ResizeObserver(measure);
    for (const part of [element, ...element.children]) resized.observe(part);
    element.addEventListener('scroll', measure);
    return () => {
      resized.disconnect();
      element.removeEventListener('scroll', measure);
    };
  }, [box]);

  return { isRead, showNext: () => box.current?.scrollTo(0, seenTo.current - box.current.clientHeight / 8) };
}
