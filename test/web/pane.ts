// The built command serves the pane, while the world's own host publishes: every browser test spans two hosts.
import axe from 'axe-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { QUIET_MS, TYPING_FACTOR } from '../../shared/typing-guard.ts';
import { freePort } from '../support/free-port.ts';
import { eventually, PATIENCE_MS, startWorld } from '../support/world.ts';
import { launchChromium } from './chromium.ts';
import { aimed } from './clicks.ts';

export const WAITING = 'Needs your approval';
export const PHONE = { viewport: { width: 360, height: 740 }, isMobile: true, hasTouch: true };

export const button = (within, name) => aimed(within.getByRole('button', { name, exact: true }));
export const link = (within, name) => aimed(within.getByRole('link', { name, exact: true }));
export const section = (page, name) => page.getByRole('region', { name, exact: true });
export const cardOf = (within, { id }) => within.locator(`#${id}`);
export const draftOf = (card) => card.locator('blockquote').textContent();
export const shows = (within, text) => within.getByText(text).first().waitFor();
export const hasTexts = (locator, texts) =>
  eventually(async () => expect(await locator.allInnerTexts()).toEqual(texts));
export const titled = (page, title) => eventually(async () => expect(await page.title()).toBe(title));

/** Resolves once the card has stood still long enough to take a decision. */
export const steady = (card) => card.locator(':is(.primary, .danger)[aria-disabled=false]').waitFor();

/** Puts down a key that decides, after the quiet that such a key needs before it. */
export async function pressAlone(page, key) {
  // The page's timers fire in order, so each of the guard's two has fired before the one that matches it here.
  for (const wait of [QUIET_MS * TYPING_FACTOR + 1, 20])
    await page.evaluate((ms) => new Promise((resolve) => setTimeout(resolve, ms)), wait);
  await page.keyboard.down(key);
}

export async function violationsOn(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run({ preload: false })');
  return violations.map(({ id, nodes }) => `${page.url()} ${id}: ${nodes.map(({ html }) => html).join()}`);
}

export const scrollsSideways = (page) =>
  page.evaluate('document.documentElement.scrollWidth > document.documentElement.clientWidth');

/** The paths of the page's writes from now on. */
export function writesOf(page) {
  const paths = [];
  page.on('request', (request) => {
    const { pathname } = new URL(request.url());
    if (request.method() === 'POST' && !pathname.endsWith('/preview')) paths.push(pathname);
  });
  return paths;
}

/** Call at the top of a test file. Returns the function that starts a world with a pane. */
export function withBrowser() {
  let browser;
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());

  return async function startPane(options = {}) {
    const world = await startWorld({ roles: ['publisher', 'reconciler'], ...options });
    const port = String(await freePort());
    const serve = () => world.spawn(['gateway', 'start', '--roles', 'api', '--port', port]);
    const server = serve();
    const [, url] = await server.printed(/listening on (http:\/\/[\d.]+:\d+)/);

    /** A browser of its own. The test fails if a page in it throws, breaks the policy or reaches elsewhere. */
    async function visitor(device = {}, ...otherSites) {
      const context = await browser.newContext({ baseURL: url, viewport: { width: 1100, height: 1400 }, ...device });
      const faults = [];
      context.setDefaultTimeout(PATIENCE_MS);
      context.on('weberror', (error) => faults.push(error.error().message));
      context.on('console', (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
      context.on(
        'request',
        (request) => [url, ...otherSites].some((site) => request.url().startsWith(site)) || faults.push(request.url()),
      );
      onTestFinished(async () => {
        await context.close();
        expect(faults).toEqual([]);
      });
      return context.newPage();
    }

    async function open(path = '/', { as = ['admin'], ...device } = {}) {
      const page = await visitor(device);
      await page.request.post('/session', { data: { key: await world.key(...as) }, headers: { origin: url } });
      await page.goto(path);
      return page;
    }
    return { world, url, server, restart: serve, visitor, open };
  };
}
