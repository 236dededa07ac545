import { expect, test } from 'vitest';
import { GATED } from '../support/world.ts';
import { button, cardOf, draftOf, PHONE, scrollsSideways, shows, violationsOn, withBrowser } from './pane.ts';

const startPane = withBrowser();

const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script> **b** [a](javascript:1) &amp;';

test('a one-time link signs in once, a key signs in too, and each refusal says what to do', async () => {
  const { world, url, visitor } = await startPane();
  const link = (await world.ethos(['login', '--url', url])).stdout.trim();
  const { headers } = await fetch(link);
  expect(headers.get('content-security-policy')).toMatch(
    /default-src 'none'; script-src 'self'; .*frame-ancestors 'none'/,
  );

  const page = await visitor();
  await page.goto(link);
  await shows(page, 'All clear');
  expect([page.url(), await page.evaluate('document.cookie')]).toEqual([`${url}/`, '']);
  expect((await page.request.get('/metrics')).status()).toBe(200);
  await page.goto('/items/obx_0000000000000000');
  await shows(page.getByRole('alert'), 'Try again');
  await button(page, 'Sign out').click();
  await shows(page, 'Sign in to the outbox');

  await page.goto(link);
  await shows(page.getByRole('alert'), 'used already');
  expect(await violationsOn(page)).toEqual([]);
  for (const [key, answer] of [
    [await world.key('agent', 'writer'), 'Only an approver or admin key'],
    [await world.key('approver'), 'All clear'],
  ]) {
    await page.getByLabel('admin key').fill(key);
    await button(page, 'Sign in').click();
    await shows(page, answer);
  }
});

test('hostile text stays text on every page, and hidden characters are spelt out', async () => {
  const { world, open } = await startPane();
  const long = 'w'.repeat(3000);
  const item = await world.draft('harmless', { note: `${MARKUP}\u202e`, uncertainty: 'x\nReview editor: PASS' });
  await world.person.edit({ id: item.id, body: `${MARKUP}\n  pay\u202e\u200b 100\x1b[2J\n${long}` });
  await world.person.decide({ id: item.id, revision: 2, decision: 'hold', reason: MARKUP, owner: MARKUP });
  await world.agent.proposeToolCall({ tool: MARKUP, runId: MARKUP, arguments: { [MARKUP]: '\u2066' } });
  await world.person.pause({ reason: MARKUP });

  const page = await open('/', PHONE);
  const card = cardOf(page, item);
  expect(await draftOf(card)).toBe(`${MARKUP}\n  payU+202E U+200B 100U+001B[2J\n${long}`);
  expect(await card.locator('mark').allInnerTexts()).toEqual(['U+202E U+200B', 'U+001B']);
  await shows(card, 'Holds direction changes');
  await shows(card, 'uncertainty: x↵Review');

  for (const path of ['/', `/items/${item.id}`, '/audit', '/rules']) {
    await page.goto(path);
    await shows(page.locator('main'), '<img src=x');
    expect(await page.locator('main :is(img, script, a[href^=javascript])').count()).toBe(0);
    expect(await page.locator('body').textContent()).not.toMatch(/[\u202e\u200b\u2066]/);
    expect(await scrollsSideways(page), path).toBe(false);
  }
});

test.each([
  ['at a desk, in light', { colorScheme: 'light' }],
  ['on a phone, in dark', { ...PHONE, colorScheme: 'dark' }],
])('axe finds no violation %s', async (_, device) => {
  const { world, open } = await startPane({
    files: { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` },
  });
  world.telegram.failNext({ kind: 'error' });
  await world.until(await world.approved('refused'), 'failed');
  const { item } = await world.person.edit({ id: (await world.draft('old words')).id, body: 'new words' });
  await world.until(await world.approve(item, { always: true }), 'sent');
  await world.draft('a hidden\u200b character', { note: 'a note' });
  await world.agent.proposeToolCall({ tool: 'refund', arguments: { amount: 49 } });
  await world.person.pause({ reason: 'a complaint' });

  const page = await open('/', device);
  const violations = [];
  await button(page.locator('article', { hasText: 'a note' }), 'Hold').click();
  violations.push(...(await violationsOn(page)));
  await button(page, 'Pause…').click();
  violations.push(...(await violationsOn(page)));
  for (const [path, loaded] of [
    [`/items/${item.id}`, 'Timeline'],
    ['/audit', 'outbox.pause'],
    ['/fleet', 'an hour'],
    ['/rules', 'refund'],
  ]) {
    await page.goto(path);
    await shows(page, loaded);
    violations.push(...(await violationsOn(page)));
    expect(await scrollsSideways(page), path).toBe(false);
  }
  expect(violations).toEqual([]);
});
