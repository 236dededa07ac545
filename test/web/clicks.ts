// Playwright checks that an element is enabled and under the pointer, and then sends the events. A live update can move
// the element in between, so that the click misses or the pane's guard against slips ignores it.
import type { Locator } from 'playwright-core';

/** A tap's click comes a moment after the tap has ended, and none comes if the element went away under the press. */
const CLICK_WITHIN_MS = 5000;

/** Runs in the page. Lets the next click through only if it is on `target` while that is enabled. */
function watchNextClick(target) {
  const watch = { listening: new AbortController() };
  watch.landed = new Promise((resolve) => {
    function onClick(event) {
      const isHit = target.contains(event.target) && target.ariaDisabled !== 'true';
      resolve(isHit);
      if (isHit) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    addEventListener('click', onClick, { capture: true, once: true, signal: watch.listening.signal });
    watch.listening.signal.onabort = () => resolve(false);
  });
  return watch;
}

async function lands(locator, gesture) {
  const watch = await locator.evaluateHandle(watchNextClick);
  await gesture();
  const giveUp = setTimeout(
    () => watch.evaluate(({ listening }) => listening.abort()).catch(() => {}),
    CLICK_WITHIN_MS,
  );
  // The watch is gone if the click has opened another document.
  const hasLanded = await watch.evaluate(({ landed }) => landed).catch(() => true);
  clearTimeout(giveUp);
  return hasLanded;
}

/**
 * Makes the locator's `click` and `tap` reach its element exactly once: one that misses does nothing, and is made again.
 * The pointer then leaves, since a card that comes to lie under it stops following its item, unless `rest` is set.
 */
export function aimed(locator: Locator) {
  const { click, tap } = locator;
  const untilItLands = async (gesture) => {
    while (!(await lands(locator, () => gesture.call(locator))));
  };
  return Object.assign(locator, {
    async click({ rest = false, ...options } = {}) {
      if (options.trial || options.force) return click.call(locator, options);
      await untilItLands(click);
      if (!rest) await locator.page().mouse.move(0, 0);
    },
    tap: () => untilItLands(tap),
  });
}
