import { expect, test } from 'vitest';
import { GATED } from '../support/world.ts';
import { button, cardOf, shows, steady, violationsOn, withBrowser } from './pane.ts';

const startPane = withBrowser();

test('arguments are read as a table and edited, and a rule is tried on recent calls before it is saved', async () => {
  const { world, open } = await startPane({
    files: { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` },
  });
  const args = { cents: 4900, code: '49', items: [{ sku: 'A-1' }], note: 'Two\nlines' };
  const { item } = await world.agent.proposeToolCall({ tool: 'refund', arguments: args });
  const page = await open();
  const card = cardOf(page, item);
  await button(card, 'Allow for an hour').waitFor();
  expect(await card.locator('tr > *').allTextContents()).toEqual([
    ...['cents', '4900', 'code', '"49"'],
    ...['items[0].sku', 'A-1', 'note', 'Two\nlines'],
  ]);
  expect(await violationsOn(page)).toEqual([]);

  await button(card, 'Edit').click();
  expect(JSON.parse(await card.getByRole('textbox').inputValue())).toEqual(args);
  await card.getByRole('textbox').fill('{"cents": 900}');
  await steady(card);
  await button(card, 'Save revision').click();
  await world.until(item, { revision: 2, arguments: { cents: 900 } });

  await page.getByRole('link', { name: 'Gates & trust' }).click();
  await button(page, 'Add a rule…').click();
  await page.getByLabel('Personality').fill('writer');
  await page.getByLabel('Tool', { exact: true }).fill('refund');
  for (const [when, answer] of [
    ['args.cents <', 'Write CEL'],
    ['args.cents < 1000', 'It matches 1 of the last 1 call.'],
  ]) {
    await page.getByLabel('When').fill(when);
    expect(await button(page, 'Save the rule').count()).toBe(0);
    await button(page, 'Try it on recent calls').click();
    await shows(page, answer);
  }
  expect(await violationsOn(page)).toEqual([]);
  await button(page, 'Save the rule').click();
  const remove = button(page, 'Remove: allow refund when args.cents < 1000');
  await remove.waitFor();
  await remove.click();
  await shows(page, 'No rules.');

  await button(page, 'Add a rule…').click();
  await page.getByLabel('Personality').fill('writer');
  await page.getByLabel('Tool', { exact: true }).fill('refnud');
  await page.getByLabel('When').fill('true');
  await button(page, 'Try it on recent calls').click();
  await button(page, 'Save the rule').click();
  await shows(page, 'writer has not used a tool "refnud". Did you mean "refund"?');

  await world.person.setGate({ personality: 'wirter', tool: 'pay', gated: false });
  await page.reload();
  await page.getByRole('switch', { name: 'pay gated for wirter' }).click();
  await shows(page, 'There is no personality "wirter" on this host. Did you mean "writer"?');
});
