import fc from 'fast-check';
import { expect, test } from 'vitest';
import { QUIET_MS } from '../../shared/typing-guard.ts';
import { eventually } from '../support/world.ts';
import { button, cardOf, pressAlone, shows, steady, withBrowser, writesOf } from './pane.ts';

const startPane = withBrowser();
const LONG_PAUSE_MS = 4 * QUIET_MS;

/** From now on the page's timers run only when the test says, so a slow machine cannot stretch a gap between keys. */
function stopClock(page) {
  // `pauseAt` refuses a time that has passed meanwhile.
  return eventually(async () => page.clock.pauseAt((await page.evaluate(() => Date.now())) + 100));
}

async function openWithClock(open) {
  const page = await open('/fleet');
  await page.clock.install();
  await page.goto('/');
  return page;
}

test('after paging through a long draft, r opens the form and the reason lands in it', async () => {
  const { world, open } = await startPane();
  const item = await world.draft('a long draft\n'.repeat(150));
  const page = await open('/', { viewport: { width: 900, height: 400 } });
  const writes = writesOf(page);
  await steady(cardOf(page, item));
  await page.keyboard.press('j');
  await page.keyboard.press('End');
  await eventually(async () => {
    const { y, height } = await cardOf(page, item).locator('.draft').boundingBox();
    expect(y + height).toBeLessThan(0);
  });
  await page.keyboard.type('rspam');
  expect(await page.getByLabel('Reason').inputValue()).toBe('spam');
  expect(writes).toEqual([]);
});

test('a reason typed while a slow decision is under way does not approve the next draft', async () => {
  const { world, open } = await startPane();
  const [first, next] = [await world.draft('first'), await world.draft('next')];
  const page = await openWithClock(open);
  const decision = new Promise((resolve) => page.route('**/decide', resolve));
  const writes = writesOf(page);
  await steady(cardOf(page, first));
  await button(cardOf(page, first), 'Approve').click({ rest: true });
  await page.keyboard.type('rsp');
  await (await decision).continue();
  await page.locator(`#${next.id}:focus`).waitFor();
  await steady(cardOf(page, next));
  await stopClock(page);
  await page.keyboard.type('am');
  await shows(page, 'that looked like typing');
  expect(writes).toEqual([`/api/v1/approvals/${first.id}/decide`]);
  expect((await world.item(next)).state).toBe('awaiting_approval');
});

test('no run of typed letters decides anything, at any speed and wherever the focus is', async () => {
  const { world, open } = await startPane();
  world.telegram.failNext({ kind: 'error' });
  const failed = await world.until(await world.approved('failed'), 'failed');
  await world.person.pause({});
  const [approved, waiting] = [await world.approved('approved'), await world.draft('waiting')];
  const page = await openWithClock(open);
  page.on('dialog', (dialog) => dialog.accept());
  await steady(cardOf(page, waiting));
  await stopClock(page);
  const writes = writesOf(page);

  const places = [
    ...[waiting, failed, approved].flatMap((item) => [
      cardOf(page, item),
      cardOf(page, item).locator('button').first(),
    ]),
    page.locator('main'),
  ];
  const letter = fc.oneof(fc.constantFrom(...'atvjk'), fc.constantFrom(...'abcdefghijklmnopqrstuvwxyzAT'));
  const gapMs = fc.integer({ min: 0, max: 2 * LONG_PAUSE_MS });
  const rest = fc.array(fc.tuple(gapMs, fc.oneof(letter, letter, fc.constant(' '))), { minLength: 1, maxLength: 5 });

  async function type(place, first, others) {
    await places[place].focus();
    await page.clock.runFor(LONG_PAUSE_MS);
    for (const [gap, key] of [[0, first], ...others]) {
      await page.clock.runFor(gap);
      await page.keyboard.press(key);
    }
    await page.clock.runFor(LONG_PAUSE_MS);
    await eventually(async () => {
      if (page.url().includes('/items/')) await page.goBack();
      await page.clock.runFor(50);
      for (const form of await page.locator('form').all()) await form.press('Escape');
      expect([await page.locator('article').count(), await page.locator('form').count()]).toEqual([3, 0]);
    });
    expect(writes).toEqual([]);
  }
  const examples = [
    [
      0,
      'a',
      [
        [600, 'n'],
        [0, 'd'],
      ],
    ],
    [
      6,
      'j',
      [
        [0, 'j'],
        [600, 'a'],
      ],
    ],
    [
      1,
      's',
      [
        [0, 'o'],
        [0, ' '],
      ],
    ],
    [
      1,
      'm',
      [
        [0, 'y'],
        [0, ' '],
      ],
    ],
    [1, 'a', [[0, ' ']]],
    [0, 'a', [[LONG_PAUSE_MS, 'a']]],
    [1, 's', [[LONG_PAUSE_MS, ' ']]],
    [2, 't', [[100, 'o']]],
    [
      0,
      's',
      [
        [2 * QUIET_MS, 'p'],
        [2 * QUIET_MS, 'a'],
      ],
    ],
  ];
  const place = fc.nat(places.length - 1);
  await fc.assert(fc.asyncProperty(place, letter, rest, type), { seed: 12, numRuns: 50, examples, endOnFailure: true });

  // A reason that missed its form, and the Ctrl-Enter that was to submit it.
  for (const reason of ['spa', 'ad']) {
    await type(
      0,
      reason[0],
      [...reason.slice(1), 'Control+Enter'].map((key) => [QUIET_MS, key]),
    );
  }

  // A person who means it waits for nothing.
  await places[0].focus();
  await page.clock.runFor(LONG_PAUSE_MS);
  for (const key of ['k', 'j', 'a', 'Control+Enter']) await page.keyboard.press(key);
  await world.until(waiting, 'approved');
});

test('after a hold the focus moves on, and approving the held draft first says who held it and why', async () => {
  const { world, open } = await startPane();
  const [held, next] = [await world.draft('held'), await world.draft('next')];
  const page = await open();
  const card = cardOf(page, held);
  await steady(card);
  await page.keyboard.type('jhcheck the claim');
  await page.keyboard.press('Control+Enter');
  await page.locator(`#${next.id}:focus`).waitFor();

  const writes = writesOf(page);
  await page.keyboard.press('k');
  await steady(card);
  await page.keyboard.type('ad');
  expect(await card.locator('form').count()).toBe(0);
  await pressAlone(page, 'a');
  await shows(card.locator('form'), 'Held by key:admin-1: “check the claim”.');
  await page.keyboard.press('Enter');
  await steady(card);
  expect(writes).toEqual([]);
  await button(card, 'Lift the hold and approve').click();
  await world.until(held, 'sent');
});
