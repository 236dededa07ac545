import { expect, test } from 'vitest';
import { GATED } from '../support/world.ts';
import { aimed } from './clicks.ts';
import { button, cardOf, section, shows, violationsOn, withBrowser } from './pane.ts';

const startPane = withBrowser();

test('a vote is shown as a vote, a hold waits for its person, and the log has the name and the way in', async () => {
  const { world, url, visitor } = await startPane();
  for (const name of ['Ann', 'Bob']) await world.person.setPerson({ name, ways: [`email:${name}@example.com`] });
  await world.person.setPerson({ name: 'Cy', personalities: ['other'] });
  await world.write(
    'personalities/writer/config.yaml',
    `${GATED}outbound_policy.approvals: 2\noutbound_policy.required_approvers: bob\n`,
  );
  const item = await world.draft();
  async function openAs(person) {
    const page = await visitor();
    const { key } = await world.person.createKey({ name: `${person}-laptop`, role: 'approver', person });
    await page.request.post('/session', { data: { key }, headers: { origin: url } });
    await page.goto(`/items/${item.id}`);
    return page;
  }

  const ann = await openAs('ann');
  const card = cardOf(ann, item);
  await shows(card, 'Bob and 1 other person');
  const reject = await button(card, 'Reject').boundingBox();
  await button(card, 'Vote to approve').click();
  await shows(ann, 'Your vote is counted. Still missing: Bob.');
  expect(await card.innerText()).toMatch(/Votes\s+Ann\s+Still missing\s+Bob/);
  expect(await card.innerText()).not.toMatch(/approve/i);
  expect(await button(card, 'Reject').boundingBox()).toEqual(reject);
  await shows(section(ann, 'Timeline'), 'Ann via key:ann-laptop');

  await button(card, 'Hold').click();
  await card.getByLabel('What does it wait for?').fill('the figures');
  await button(card, 'Bob').click();
  await shows(card, 'Only Bob or an admin can lift this hold.');
  expect(await violationsOn(ann)).toEqual([]);
  expect(await (await ann.request.get(`/api/v1/approvals/${item.id}/deciders`)).json()).toEqual({
    names: ['Ann', 'Bob'],
  });
  await button(card, 'Hold it').click();
  await shows(card, 'Only Bob or an admin can lift it.');
  expect(await card.getByRole('button', { name: /approve/i }).count()).toBe(0);

  const bob = await openAs('bob');
  await aimed(cardOf(bob, item).locator('.primary')).click();
  await aimed(bob.getByRole('button', { name: /lift the hold/i })).click();
  await cardOf(bob, item).locator('form').waitFor({ state: 'detached' });
  await shows(cardOf(bob, item), /^Bob$|Ann, Bob/);
  await bob.goto('/audit?decidedBy=key:bob-laptop');
  await shows(bob, 'Bob via key:bob-laptop');
});

test("an approver pauses and resumes their own personality, and is not offered to lift an admin's pause", async () => {
  const { world, open } = await startPane();
  const page = await open('/', { as: ['approver', 'writer'] });
  await button(page, 'Pause…').click();
  await button(page, 'Pause now').click();
  await shows(page, 'Paused: personality writer');
  const item = await world.approved('waits');
  await button(page, 'Resume…').click();
  await button(page, 'Resume now').click();
  await world.until(item, 'sent');

  await world.person.pause({ personality: 'writer', reason: 'an incident' });
  await page.reload();
  await shows(page, 'an incident');
  expect(await button(page, 'Resume…').count()).toBe(0);
});
