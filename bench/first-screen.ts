import { SESSION_PATH } from '../surfaces/web/server-paths.ts';
import { launchChromium } from '../test/web/chromium.ts';

const WARM_UPS = 2;
const LOADS = 11;

/** Notes, on the page's own clock, the frame that first holds a card. */
const NOTE_FIRST_CARD = `window.firstCard = new Promise((resolve) => {
  new MutationObserver((_, observer) => {
    if (!document.querySelector('article')) return;
    observer.disconnect();
    requestAnimationFrame(() => resolve(performance.now()));
  }).observe(document, { childList: true, subtree: true });
})`;

/**
 * The median milliseconds from opening the pane to its cards, signed in and with its files cached.
 * The gateway at `url` must be a built one, and hold at least one item that `key` may see.
 */
export async function measureFirstScreen(url: string, key: string): Promise<number> {
  const browser = await launchChromium();
  try {
    const context = await browser.newContext({ baseURL: url });
    await context.request.post(SESSION_PATH, { data: { key }, headers: { origin: url }, failOnStatusCode: true });
    await context.addInitScript(NOTE_FIRST_CARD);
    const page = await context.newPage();
    const times: number[] = [];
    for (let load = 0; load < WARM_UPS + LOADS; load++) {
      await page.goto('/');
      await page.locator('article').first().waitFor();
      times.push(await page.evaluate<number>('window.firstCard'));
      await page.goto('about:blank');
    }
    return times.slice(WARM_UPS).sort((a, b) => a - b)[(LOADS - 1) / 2] as number;
  } finally {
    await browser.close();
  }
}
