import { expect, test } from 'vitest';
import { button, cardOf, draftOf, section, shows, steady, titled, WAITING, withBrowser } from './pane.ts';

const startPane = withBrowser();

test('an approval from a second tab that missed an edit approves nothing', async () => {
  const { world, open } = await startPane();
  const item = await world.draft('first wording');
  const first = await open();
  const second = await first.context().newPage();
  await second.route('**/events', (route) => route.abort());
  await second.goto('/');
  const stale = cardOf(second, item);
  await steady(stale);

  await button(cardOf(first, item), 'Edit').click();
  await first.getByLabel('Your text').fill('second wording');
  await button(first, 'Save revision').click();
  await world.until(item, { revision: 2 });

  const sent = second.waitForRequest('**/decide');
  await button(stale, 'Approve').click();
  expect((await sent).postDataJSON()).toMatchObject({ revision: 1, round: item.round, contentHash: item.contentHash });
  await shows(stale.getByRole('alert'), 'changed since you viewed it');
  expect(await draftOf(stale)).toBe('first wording');
  expect((await world.item(item)).state).toBe('awaiting_approval');

  await button(stale, 'Show').click();
  await shows(stale, 'second wording');
  await button(stale, 'Approve').click();
  expect((await world.telegram.waitForPosts(1)).map(({ text }) => text)).toEqual(['second wording']);
});

test('nothing moves or changes under the pointer, and text changes only when asked', async () => {
  const { world, open } = await startPane();
  const [above, aimed] = [await world.draft('above it'), await world.draft('aimed at')];
  const page = await open();
  const card = cardOf(page, aimed);
  await button(card, 'Approve').hover();
  const box = await card.boundingBox();

  await world.person.decide({ id: above.id, decision: 'reject' });
  await world.person.edit({ id: aimed.id, body: 'much\nlonger\nnow' });
  world.telegram.failNext({ kind: 'error' });
  const failed = await world.until(await world.approved('refused'), 'failed');
  const arrival = await world.draft('a new one');
  await world.person.pause({});
  for (const text of [
    'Now: rejected',
    'Superseded — revision 2 is the current draft. Last handled by ops.',
    '1 more needs you',
    'a new one',
  ])
    await shows(page, text);
  expect(await card.boundingBox()).toEqual(box);
  expect(await button(card, 'Approve').count()).toBe(0);
  await titled(page, '(3) Outbox');

  await page.mouse.move(0, 0);
  await cardOf(section(page, 'Needs attention'), failed).waitFor();
  const waiting = section(page, WAITING).locator('article');
  expect(await waiting.evaluateAll((cards) => cards.map(({ id }) => id))).toEqual([aimed.id, arrival.id]);
  expect(await draftOf(card)).toBe('aimed at');
  await button(card, 'Show').click();
  await shows(card, 'much longer now');
});

test('a card that has just slid into place ignores the click meant for the one before', async () => {
  const { world, open } = await startPane();
  const [top, next] = [await world.draft('top'), await world.draft('next')];
  const page = await open();
  await steady(cardOf(page, next));
  // Clicked from inside the page, so that the click comes right after the slide however slow the machine is.
  const clicked = page.evaluate(
    ([topId, nextId]) =>
      new Promise((resolve) => {
        const leaving = document.getElementById(topId);
        new MutationObserver((_, observer) => {
          if (leaving.isConnected) return;
          observer.disconnect();
          setTimeout(() => resolve(document.querySelector(`#${nextId} .primary`).click()), 100);
        }).observe(document.body, { childList: true, subtree: true });
      }),
    [top.id, next.id],
  );
  await button(cardOf(page, top), 'Approve').click({ rest: true });
  await clicked;
  await button(cardOf(page, next), 'Reject').click();
  await button(page, 'Reject it').click();
  await world.until(next, 'rejected');
  await world.until(top, 'sent');
  expect(world.telegram.posts.map(({ text }) => text)).toEqual(['top']);
});

test("an edit in progress outlives another person's edit, a reload, a revoked key and the send", async () => {
  const { world, open } = await startPane();
  const item = await world.draft('original');
  const page = await open();
  const editor = page.getByLabel('Your text');
  await button(page, 'Edit').click();
  await editor.fill('my careful wording');

  const { item: theirs } = await world.person.edit({ id: item.id, body: 'their wording' });
  await shows(page, 'Superseded');
  expect(await button(page, 'Save revision').isEnabled()).toBe(false);
  await page.reload();
  await shows(page, 'their wording');
  expect(await editor.inputValue()).toBe('my careful wording');

  await world.person.revokeKey({ name: 'admin-1' });
  await world.draft('wakes the stream');
  await page.getByLabel('admin key').fill(await world.key('approver'));
  await page.keyboard.press('Enter');
  await editor.waitFor();
  await world.until(await world.approve(theirs), 'sent');
  await shows(cardOf(page, item), 'Now: sent');
  await button(page, 'Show').click();
  await shows(page, 'Copy anything that you want to keep');
  expect(await editor.inputValue()).toBe('my careful wording');
});

test('a burst of thousands makes few reads, and the pane catches up after an outage', async () => {
  const { world, open, server, restart } = await startPane({
    roles: [],
    settings: { 'limits.pendingPerPersonality': 5000 },
  });
  const page = await open();
  await shows(page, 'All clear');
  let reads = 0;
  page.on('request', (request) => {
    if (request.url().includes('state=sent')) reads++;
  });
  for (let batch = 0; batch < 8; batch++)
    await Promise.all(Array.from({ length: 250 }, (_, index) => world.draft(`draft ${batch}.${index}`)));
  await titled(page, '(2000) Outbox');
  expect(reads).toBeLessThan(40);

  server.child.kill();
  await shows(page, 'Reconnecting…');
  await server.exited;
  await world.draft('while it was down');
  restart();
  await titled(page, '(2001) Outbox');
  await shows(page, /^Live$/);
});
