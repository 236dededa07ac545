import { expect, test } from 'vitest';
import { GATED } from '../support/world.ts';
import { button, cardOf, shows, steady, withBrowser, writesOf } from './pane.ts';

const startPane = withBrowser();
const LADDER = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };

/** A double click whose second half comes once the first has changed the page, however long that takes. */
async function slowDoubleClick(page, target, changed) {
  await target.click();
  await changed();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

test('a double click on Revoke revokes one trusted scope', async () => {
  const { world, open } = await startPane({ files: LADDER });
  for (const target of ['-1001', '-1002', '-1003'])
    await world.approve(await world.draft('hi', { target }), { always: true });
  const page = await open('/rules');
  const writes = writesOf(page);
  const revokes = page.getByRole('button', { name: /^Revoke/, disabled: false });
  await revokes.nth(2).waitFor();
  await slowDoubleClick(page, revokes.first(), async () => {
    await page.locator('li').nth(2).waitFor({ state: 'detached' });
    await revokes.nth(1).waitFor();
  });
  await page.reload();
  expect(writes).toHaveLength(1);
  expect((await world.person.trust({})).scopes).toHaveLength(2);
});

test('a double click on Approve does not also confirm that a hold is lifted', async () => {
  const { world, open } = await startPane();
  const item = await world.draft();
  await world.person.decide({ id: item.id, decision: 'hold', reason: 'legal' });
  const page = await open();
  const writes = writesOf(page);
  await slowDoubleClick(page, button(page, 'Approve'), () =>
    button(page, 'Lift the hold and approve').click({ trial: true }),
  );
  await button(page, 'Cancel').click();
  expect(writes).toEqual([]);
});

test('a tab cannot act after another tab has signed in as someone else', async () => {
  const { world, open, url } = await startPane();
  const item = await world.draft();
  const page = await open('/', { as: ['approver'] });
  await steady(cardOf(page, item));
  // Keeps the tab from finding out through a read.
  await page.route('**/api/**', (route) => route.request().method() === 'POST' && route.continue());
  await page.request.post('/session', { data: { key: await world.key('admin') }, headers: { origin: url } });
  await button(page, 'Approve').click();
  await shows(page, 'Another tab has signed this browser in.');
  expect((await world.item(item)).state).toBe('awaiting_approval');

  await page.unrouteAll({ behavior: 'ignoreErrors' });
  await button(page, 'Continue as key:admin-2').click();
  await shows(page.getByRole('banner'), 'key:admin-2');
  await button(page, 'Approve').click();
  await world.until(item, { approvedBy: 'key:admin-2' });
});

test('a restored edit does not replace a newer revision until the person has read that', async () => {
  const { world, open } = await startPane();
  const [other, item] = [await world.draft('another'), await world.draft('original')];
  const page = await open();
  await button(cardOf(page, item), 'Edit').click();
  await page.getByLabel('Your text').fill('my wording');
  await page.goto('/fleet');
  await world.person.edit({ id: item.id, body: 'their wording' });
  await page.goto('/');

  const writes = writesOf(page);
  await shows(page.getByRole('alert'), 'Saving replaces revision 2, shown above.');
  await steady(cardOf(page, other));
  await page.getByLabel('Your text').press('Control+Enter');
  await button(page, 'I have read it').click();
  expect(writes).toEqual([]);
  await button(page, 'Save revision').click();
  await world.until(item, { revision: 3 });
});
