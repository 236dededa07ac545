import { expect, test } from 'vitest';
import { bot, eventually, GATED } from '../support/world.ts';
import { aimed } from './clicks.ts';
import { button, cardOf, shows, steady, withBrowser, writesOf } from './pane.ts';

const startPane = withBrowser();
const LADDER = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };

/** A double click whose second half comes once the first has changed the page, however long that takes. */
async function slowDoubleClick(page, target, changed) {
  await target.click({ rest: true });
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
  await slowDoubleClick(page, aimed(revokes.first()), async () => {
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
  const [item, other] = [await world.draft('original'), await world.draft('another')];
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

test('the Resume dialog does not lift a pause that was set after it opened', async () => {
  const { world, open } = await startPane();
  await world.person.pause({ reason: 'a typo' });
  const page = await open();
  const dialog = page.getByRole('dialog');
  await button(page, 'Resume…').click();
  await world.person.pause({ reason: 'a leaked key' });
  await shows(page, 'a leaked key');
  await button(page, 'Resume now').click();
  await shows(dialog, 'It is still paused.');
  expect((await world.person.status({})).pauses).toHaveLength(1);

  await button(dialog, 'Close').click();
  await button(page, 'Resume…').click();
  await shows(dialog, 'a leaked key');
  await button(page, 'Resume now').click();
  await dialog.waitFor({ state: 'detached' });
  expect((await world.person.status({})).pauses).toEqual([]);
});

const WITH_SELLER = {
  settings: ({ telegram }) => bot('telegram.bots.1', 'adsbot', 'seller', { token: '7:x', apiRoot: telegram.url }),
  files: { 'messaging.json': '{"writer":["*"],"seller":["*"]}', 'personalities/seller/config.yaml': GATED },
};
async function sellerDraft(world) {
  const seller = world.as({ name: 'key:seller', role: 'agent', personalities: ['seller'] });
  return (await seller.propose({ platform: 'telegram', target: '-1005', body: 'sale' })).item;
}

test("Reject all rejects the items that it counted, and no later draft and nobody else's", async () => {
  const { world, open } = await startPane(WITH_SELLER);
  const counted = await Promise.all(Array.from({ length: 130 }, (_, index) => world.draft(`again ${index}`)));
  const others = await sellerDraft(world);
  const page = await open();
  await button(page, 'Reject all…').click();
  await page.getByLabel('Whose').selectOption('writer');
  await page.getByLabel('Reason').fill('runaway');
  await button(page, 'Reject 130 items').waitFor();
  const later = await world.draft('later');
  await button(page, 'Reject 130 items').click();
  await shows(page, 'Rejected 130 items.');
  expect((await world.person.list({})).items.map(({ id }) => id)).toEqual([later.id, others.id]);
  expect((await world.item(counted[0])).rejectionReason).toBe('runaway');
});

test("an approver limited to one personality sees nothing of another's on any page", async () => {
  const { world, open } = await startPane(WITH_SELLER);
  await Promise.all([world.draft(), sellerDraft(world)]);
  for (const scope of [{ personality: 'seller' }, { bot: 'adsbot' }, { target: 'telegram:-1005' }])
    await world.person.pause({ ...scope, reason: 'merger' });
  await world.person.pause({ personality: 'writer', reason: 'our own pause' });
  const page = await open('/', { as: ['approver', 'writer'] });
  for (const path of ['/', '/fleet', '/rules', '/audit']) {
    await page.goto(path);
    await shows(page.getByRole('complementary'), 'our own pause');
    await eventually(async () => expect(await page.getByText('Loading…').count()).toBe(0));
    expect(await page.locator('body').innerHTML()).not.toMatch(/seller|adsbot|-1005|merger/);
    expect(await page.title()).toMatch(/^\(1\) /);
  }
});
