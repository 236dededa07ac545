import { expect, test } from 'vitest';
import { CHAT, eventually } from '../support/world.ts';
import { button, cardOf, hasTexts, PHONE, pressAlone, section, shows, steady, withBrowser } from './pane.ts';

const startPane = withBrowser();

test('a card that was edited with the mouse follows its item again once the pointer has left', async () => {
  const { world, open } = await startPane();
  const item = await world.draft('first');
  const page = await open();
  await button(page, 'Edit').click({ rest: true });
  await page.getByLabel('Your text').fill('second');
  await button(page, 'Save revision').click({ rest: true });
  await shows(cardOf(page, item), 'Revision 2, by');
  await page.mouse.move(0, 0);
  await world.approve(await world.item(item));
  await cardOf(section(page, 'Sent'), item).waitFor();
});

test('an approved card that slides under the resting pointer goes on to Sent', async () => {
  const { world, open } = await startPane();
  const item = await world.draft('a tall draft\n'.repeat(20));
  await world.person.pause({});
  const page = await open();
  await button(page, 'Approve').click({ rest: true });
  await section(page, 'Approved · sending').locator('article:hover').waitFor();
  await world.person.resume({});
  await cardOf(section(page, 'Sent'), item).waitFor();
});

test('an ignored key gives a sign, Esc keeps a typed reason, and the loser of a race is told who decided', async () => {
  const { world, open } = await startPane();
  const item = await world.draft();
  const page = await open();
  await page.route('**/events', (route) => route.abort());
  await page.reload();
  const card = cardOf(page, item);
  await steady(card);
  await pressAlone(page, 'a');
  await shows(page, '“a” does nothing here. Press j to choose a card');

  await button(card, 'Reject').click();
  await page.keyboard.type('off brand');
  const asked = page.waitForEvent('dialog').then((dialog) => dialog.dismiss());
  await page.keyboard.press('Escape');
  await asked;
  expect(await page.getByLabel('Reason').inputValue()).toBe('off brand');

  await world.as({ name: 'key:rival', role: 'approver' }).decide({ id: item.id, decision: 'approve' });
  await button(card, 'Reject it').click();
  await shows(card, 'Approved by key:rival.');
});

test('on a phone, a destination can be typed past a shorter one, ids stay on one line and a toast hides no button', async () => {
  const { world, open } = await startPane();
  for (const target of ['-100', '-1005', CHAT]) await world.draft(`to ${target}`, { target });
  const page = await open('/', PHONE);
  const heading = page.locator('h3 bdi').first();
  expect(await heading.evaluate((id) => id.getClientRects().length)).toBe(1);

  const bar = await page.locator('.presence').boundingBox();
  await button(page.locator('article').first(), 'Approve').tap();
  await shows(page.locator('.toast'), 'Approved.');
  expect(await page.locator('.toast').boundingBox()).toEqual(bar);

  await page.getByRole('combobox', { name: 'Destination' }).pressSequentially('telegram:-100');
  await page.waitForURL(/-100$/);
  await page.keyboard.type('5');
  await hasTexts(page.locator('blockquote'), ['to -1005']);
});

test('notifications are asked for only on a click, and tell of new drafts without their text', async () => {
  const { world, open } = await startPane();
  await world.draft('already here', { target: '-1001' });
  const page = await open('/fleet');
  // Headless Chromium has no notifications, and always has the focus.
  await page.addInitScript(() => {
    const calls = [];
    class Notification {
      static permission = 'default';
      static async requestPermission() {
        calls.push('asked');
        return 'granted';
      }
      constructor(title, { body }) {
        calls.push([title, body]);
      }
    }
    Object.assign(window, { calls, Notification });
    document.hasFocus = () => false;
  });
  await page.goto('/');
  await shows(page, 'already here');
  expect(await page.evaluate('calls')).toEqual([]);
  const listed = page.waitForResponse(/state=awaiting_approval$/);
  await button(page, 'Notify me of new drafts').click();
  await listed;
  await world.draft('a secret merger');
  await eventually(async () =>
    expect(await page.evaluate('calls')).toEqual([
      'asked',
      ['A draft needs your approval', `writer → telegram:${CHAT}`],
    ]),
  );
  await world.agent.propose({ to: ['telegram:-1002', 'telegram:-1003'], body: 'one draft' });
  await eventually(async () =>
    expect(await page.evaluate('calls[2]')).toEqual([
      'A draft needs your approval',
      expect.stringContaining('writer → 2 destinations'),
    ]),
  );
});
