import { expect, test } from 'vitest';
import { pdf, png } from '../support/sample-files.ts';
import { eventually } from '../support/world.ts';
import { aimed } from './clicks.ts';
import { button, cardOf, draftOf, PHONE, scrollsSideways, shows, violationsOn, withBrowser } from './pane.ts';

const startPane = withBrowser();

const upload = async (world, name, content) => (await world.agent.upload({ name, content })).file;
const textsOf = (within, selector) => within.locator(selector).allInnerTexts();

test('a formatted post shows its styles, addresses, hidden characters and files, and is edited with a live preview', async () => {
  const { world, open } = await startPane();
  const [chart, report] = [await upload(world, 'chart.png', png(40, 20)), await upload(world, 'report.pdf', pdf(2048))];
  const source = '**Big _n\u200bews_** at [our site](https://other.example/x) <img src=x>';
  const parent = await world.until(await world.approved('News is coming'), 'sent');
  const item = await world.draft(source, {
    inReplyTo: parent.id,
    format: 'markdown',
    attachments: [{ id: chart.id, alt: 'Sales rise' }, { id: report.id }],
    mentions: true,
    linkPreview: true,
    context: 'Any <b>news</b>?',
  });
  const page = await open();
  const card = cardOf(page, item);
  expect(await draftOf(card)).toBe('Big nU+200Bews at our sitehttps://other.example/x <img src=x>');
  expect(await textsOf(card, 'b i mark')).toEqual(['U+200B']);
  await eventually(async () =>
    expect(await card.getByAltText('Sales rise').evaluate((img) => img.naturalWidth)).toBe(40),
  );
  for (const text of ['Alt text: Sales rise', 'whoever the post mentions', 'may also see a preview'])
    await shows(card, text);
  expect(await card.locator('.context').innerText()).toMatch(/Agent's claim.*Any <b>news<\/b>\?/s);
  await shows(card.locator('.envelope'), 'News is coming');
  const download = page.waitForEvent('download');
  await aimed(card.getByRole('link', { name: 'report.pdf' })).click();
  expect((await download).suggestedFilename()).toBe('report.pdf');
  await button(card, 'Source').click();
  expect(await draftOf(card)).toBe(source.replace('\u200b', 'U+200B'));
  expect(await violationsOn(page)).toEqual([]);

  await button(card, 'Edit').click();
  const preview = card.locator('.live-preview');
  await card.getByLabel('Your text').fill('~~Small~~ news');
  await shows(preview.locator('s'), 'Small');
  for (const name of ['chart.png', 'report.pdf']) await button(card, `Remove ${name}`).click();
  await preview.locator('.files').first().waitFor({ state: 'detached' });
  const picker = card.locator('[type=file]');
  await picker.setInputFiles({ name: 'empty.txt', mimeType: 'text/plain', buffer: Buffer.alloc(0) });
  await shows(card.getByRole('alert'), 'empty');
  await picker.setInputFiles({ name: 'team.png', mimeType: 'image/png', buffer: png(30, 30) });
  await card.getByLabel('Alt text of team.png').fill('The team');
  await preview.getByAltText('The team').waitFor();
  expect(await violationsOn(page)).toEqual([]);
  expect((await world.item(item)).revision).toBe(1);
  await page.reload();
  await button(card, 'Save revision').click();
  await shows(card, 'Revision 2, by key:admin-1');
  expect((await textsOf(card, 'del'))[0]).toMatch(/^chart\.png .*Sales rise\nreport\.pdf /);
  expect((await textsOf(card, 'ins'))[0]).toMatch(/^team\.png .*The team/);

  await button(card, 'Approve').click();
  expect((await world.until(item, 'sent')).attachments).toMatchObject([{ name: 'team.png', alt: 'The team' }]);
  expect(world.telegram.posts.map(({ text }) => text)).toEqual(['News is coming', 'Small news']);
});

test("on a phone, one tap formats a draft that looks like Markdown, and a mail's headers are shown and edited", async () => {
  const { world, open } = await startPane({
    roles: [],
    settings: {
      'email.accounts.0.id': 'mail',
      'email.accounts.0.url': 'smtp://127.0.0.1:1',
      'email.accounts.0.from': 'news@example.com',
      'email.accounts.0.bind.type': 'personality',
      'email.accounts.0.bind.name': 'writer',
    },
    files: { 'messaging.json': '{"writer":["email:*@example.com"]}' },
  });
  const item = await world.draft(
    '## News\n\nIt is **out**.\n\n| Plan | Price |\n|---|--:|\n| [Pro](https://a.example/) | 9 |',
    {
      platform: 'email',
      target: 'customer@example.com',
      subject: 'Teh news',
      cc: ['sales@example.com'],
      bcc: ['legal@example.com'],
      inReplyTo: '<question@example.com>',
    },
  );
  const page = await open('/', { ...PHONE, colorScheme: 'dark' });
  const card = cardOf(page, item);
  await shows(card, 'This looks like Markdown');
  expect(await textsOf(card, '.envelope dd')).toEqual([
    'customer@example.com',
    'sales@example.com',
    'legal@example.com',
    '<question@example.com>',
    'Teh news',
  ]);
  await button(card, 'Apply formatting').tap();
  await shows(card.locator('ins'), 'Markdown');
  expect(await textsOf(card, 'blockquote b')).toEqual(['News', 'out']);
  expect(await textsOf(card, 'blockquote :is(th, td)')).toEqual(['Plan', 'Price', 'Prohttps://a.example/', '9']);
  expect(await world.item(item)).toMatchObject({ state: 'awaiting_approval', revision: 2, format: 'markdown' });

  await button(card, 'Edit').tap();
  await card.getByLabel('Subject').fill('The news');
  await card.getByLabel('Bcc').fill('');
  await card.getByLabel('Cc', { exact: true }).fill('stranger@elsewhere.example');
  await shows(card.getByRole('alert'), 'stranger@elsewhere.example');
  await card.getByLabel('Cc', { exact: true }).fill('sales@example.com, ops@example.com');
  await shows(card.locator('.envelope'), 'ops@example.com');
  expect([await violationsOn(page), await scrollsSideways(page)]).toEqual([[], false]);
  await button(card, 'Save revision').tap();
  await shows(card, 'Revision 3, by');
  expect([await textsOf(card, 'del'), await textsOf(card, 'ins')]).toEqual([
    ['Teh', 'legal@example.com'],
    ['The', ', ops@example.com'],
  ]);

  await button(card, 'Edit').tap();
  await card.getByLabel('Subject').fill('');
  await button(card, 'Save revision').tap();
  expect((await world.until(item, { revision: 4 })).subject).toBeUndefined();
});

test("an item's page reads only the revisions that it compares", async () => {
  const { world, visitor, url } = await startPane({ roles: [] });
  const item = await world.draft('take 1');
  for (let revision = 1; revision < 8; revision++)
    await world.person.edit({ id: item.id, revision, body: `take ${revision + 1}` });
  const page = await visitor();
  const read = new Set();
  page.on('response', async (response) => {
    if (!response.url().includes('/history')) return;
    for (const { revision } of (await response.json().catch(() => ({}))).revisions ?? []) read.add(revision);
  });
  await page.request.post('/session', { data: { key: await world.key('admin') }, headers: { origin: url } });
  await page.goto(`/items/${item.id}`);
  await page.locator('ins', { hasText: '8' }).waitFor();
  await page.getByLabel('Revisions to compare').selectOption('3');
  await page.locator('ins', { hasText: '3' }).waitFor();
  await eventually(() => expect([...read].sort()).toEqual([2, 3, 7, 8]));
});
