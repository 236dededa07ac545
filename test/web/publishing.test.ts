import { expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../shared/limits.ts';
import { instantsOf, offsetText, wallClockAt } from '../../shared/time/zone.ts';
import { bot, CHAT, eventually, GATED, SLACK_CHANNEL, UNGATED } from '../support/world.ts';
import {
  button,
  cardOf,
  hasTexts,
  link,
  PHONE,
  scrollsSideways,
  section,
  shows,
  violationsOn,
  WAITING,
  withBrowser,
} from './pane.ts';

const startPane = withBrowser();

const BERLIN = { timezoneId: 'Europe/Berlin' };
const NAMED = {
  'destinations.news.to': `telegram:${CHAT}`,
  'destinations.team.to': `slack:${SLACK_CHANNEL}`,
  'destinations.fans.to': 'telegram:-1005',
};
const iso = (ms) => new Date(ms).toISOString();
const texts = ({ posts }) => posts.map(({ text }) => text);

async function expectClean(page) {
  expect(await violationsOn(page)).toEqual([]);
  expect(await scrollsSideways(page)).toBe(false);
}

test('a group is one card: an edit applies to all, some are left out, and each shows its own outcome', async () => {
  const { world, open } = await startPane({ settings: NAMED });
  const { items } = await world.agent.propose({ to: ['news', 'team', 'fans'], body: 'Launch' });
  const [news, team, fans] = items;
  const page = await open('/', PHONE);
  const card = cardOf(page, { id: news.groupId });
  const row = (name) => card.getByRole('listitem', { name: new RegExp(`^${name} `) });
  await shows(row('news'), `telegram:${CHAT}`);
  expect(await page.locator('article').count()).toBe(1);
  expect(await row('news').innerText()).toMatch(/^news.*telegram:-100/s);
  expect(await card.locator('blockquote').allInnerTexts()).toEqual(['Launch', 'Launch', 'Launch']);

  await button(card, 'Edit').click();
  await card.getByLabel('Your text').fill('Launch day');
  await button(card, 'Save revision for all 3').click();
  await button(card, 'Approve all 3').waitFor();
  await row('fans').getByRole('checkbox').uncheck();
  await expectClean(page);
  world.slack.failNext({ kind: 'error', name: 'channel_not_found' });
  await button(card, 'Approve 2 of 3').click();
  await Promise.all([world.until(news, 'sent'), world.until(team, 'failed')]);
  expect(texts(world.telegram)).toEqual(['Launch day']);
  expect(await world.item(fans)).toMatchObject({ state: 'awaiting_approval', revision: 2 });

  await page.reload();
  await shows(section(page, 'Needs attention'), '3 destinations');
  await shows(row('team'), (await world.item(team)).failureReason);
  await shows(row('news'), /^Sent$/);
  await shows(row('fans'), /^Waiting$/);
  await button(card, 'Retry 1 of 3').click();
  await world.until(team, 'sent');
  await page.reload();
  await shows(row('fans'), 'Left out');
  expect(await row('fans').getByRole('checkbox').isChecked()).toBe(false);
  await link(row('fans'), 'History').click();
  await shows(page.locator('h1'), 'fans');
  await button(page, 'Approve').waitFor();
});

test("an edit of a group's subject keeps, and previews, the text and the copies that each destination has", async () => {
  const mail = bot('email.accounts.0', 'mail', 'writer', { from: 'bot@example.com' });
  const { world, open } = await startPane({ settings: mail });
  const to = ['email:ann@example.com', 'email:bob@example.com'];
  const { items } = await world.agent.propose({ to, subject: 'Lunch', body: 'Dear Ann' });
  await world.person.edit({ id: items[1].id, body: 'Dear Bob', cc: ['boss@example.com'] });
  const card = cardOf(await open('/'), { id: items[0].groupId });
  await button(card, 'Edit').click();
  await card.getByLabel('Subject').fill('Launch');
  const preview = card.locator('.live-preview .preview').last();
  await eventually(async () => expect(await preview.innerText()).toMatch(/boss@example\.com.*Launch.*Dear Bob/s));
  await button(card, 'Save revision for all 2').click();
  await button(card, 'Approve all 2').waitFor();
  expect((await world.person.list({ groupId: items[0].groupId, text: true })).items).toMatchObject([
    { subject: 'Launch', text: 'Dear Ann' },
    { subject: 'Launch', text: 'Dear Bob', cc: ['boss@example.com'] },
  ]);
});

test('a pause and a trusted scope lead with the name of their destination', async () => {
  const files = { 'personalities/writer/config.yaml': `${GATED}\noutbound_policy.trust_ladder: true\n` };
  const { world, open } = await startPane({ settings: NAMED, files, roles: [] });
  const { id } = await world.draft('first');
  await world.person.decide({ id, revision: 1, decision: 'approve', always: true });
  await world.person.pause({ target: 'news' });
  const page = await open('/rules');
  await shows(page, `writer → news (telegram:${CHAT})`);
  await shows(page, `Paused: news (telegram:${CHAT})`);
});

test('a time is typed, echoed, moved and cleared, and one that has passed asks first', async () => {
  const { world, open } = await startPane();
  const item = await world.draft('later');
  const page = await open('/', BERLIN);
  const card = cardOf(page, item);
  await button(card, 'Send later').click();
  await page.keyboard.type('whenever');
  await shows(card, 'is not a time');
  expect(await button(card, 'Set the time').isEnabled()).toBe(false);
  await card.getByLabel('When?').fill('tue 9:00');
  await shows(card, /^Tue \d+ \w+ \d{4}, 09:00 Europe\/Berlin, in /);
  await expectClean(page);
  await button(card, 'Set the time').click();
  const { sendAt } = await world.until(item, { revision: 2 });
  expect(new Date(wallClockAt(sendAt, 'Europe/Berlin')).toUTCString()).toMatch(/^Tue.* 09:00:00/);

  await button(card, 'Approve').click();
  await button(cardOf(section(page, 'Scheduled'), item), 'Move').click();
  await card.getByLabel('When?').fill('in 2 hours');
  await button(card, 'Set the time').click();
  await world.until(item, { revision: 3, state: 'awaiting_approval' });
  await button(cardOf(section(page, WAITING), item), 'Move').click();
  await button(card, 'Clear the time').click();
  expect((await world.until(item, { revision: 4 })).sendAt).toBeUndefined();

  const missed = await world.draft('missed', { sendAt: iso((await world.store.now()) - MINUTE / 2) });
  await button(cardOf(page, missed), 'Approve').click();
  await shows(cardOf(page, missed), 'Europe/Berlin, which has passed');
  expect((await world.item(missed)).state).toBe('awaiting_approval');
  await button(page, 'Approve and send now').click();
  await world.until(missed, 'sent');
  expect(texts(world.telegram)).toEqual(['missed']);
});

test('the week puts each post on its local day across a change of the clocks, and reads only a few of a full day', async () => {
  const { world, open } = await startPane({ roles: [], settings: { 'limits.pendingPerPersonality': 500 } });
  const zone = BERLIN.timezoneId;
  const today = Math.floor((await world.store.now()) / DAY) * DAY;
  let change = today + 3 * DAY;
  while (offsetText(change - HOUR, zone) === offsetText(change + 12 * HOUR, zone)) change += DAY;
  world.shift(change - 3 * DAY - today);
  const at = (days, hours) => ({ sendAt: iso(instantsOf(change + days * DAY + hours * HOUR, zone)[0]) });
  for (const [days, hours] of [
    [-1, 23.5],
    [0, 0],
    [0, 23.5],
    [1, 0],
  ])
    await world.approved(`post ${days} ${hours}`, at(days, hours));
  await world.draft('undecided', at(0, 12));
  await world.draft('undecided, and next week', at(6, 0));
  await world.draft('undecided, with no time');
  await Promise.all(Array.from({ length: 300 }, (_, n) => world.approved(`filler ${n}`, at(2, 9))));

  const page = await open(`/week?from=${iso(change - DAY).slice(0, 10)}`, { ...PHONE, ...BERLIN });
  await shows(page, 'post 1 0');
  const days = page.locator('.week section');
  const times = (nth) => days.nth(nth).locator('time').allInnerTexts();
  expect(await Promise.all([0, 1, 2].map(times))).toEqual([['23:30'], ['00:00', '12:00', '23:30'], ['00:00']]);
  expect(await page.locator('.undecided').allInnerTexts()).toEqual([
    expect.stringMatching(/undecided\s+Needs approval$/),
  ]);
  expect(await times(3)).toHaveLength(12);
  await shows(page, `Times are in ${zone}`);
  await expectClean(page);
  await button(page, 'Show more').click();
  await eventually(async () => expect(await times(3)).toHaveLength(62));
  await link(page, 'post 0 0').click();
  await button(page, 'Revoke').waitFor();
});

test('a sent post is corrected and unsent, each with a diff and its own approval', async () => {
  const { world, open } = await startPane();
  const item = await world.until(await world.approved('Doors open at 8'), 'sent');
  const page = await open();
  const original = cardOf(page, item);
  const amendment = section(page, WAITING).locator('article');
  expect(await original.locator('header time').innerText()).toMatch(/^\w{3} \d+ \w{3} \d{4}, \d\d:\d\d/);

  await button(original, 'Correct').click();
  await original.getByLabel('The corrected text').fill('Doors open at 9');
  await shows(original.locator('figure'), 'Doors open at 9');
  await button(original, 'Propose correction').click();
  await shows(original, 'A correction has been proposed.');
  await hasTexts(amendment.locator('del, ins'), ['8', '9']);
  expect(await button(amendment, 'Send later').count()).toBe(0);
  await expectClean(page);
  await button(amendment, 'Approve').click();
  await shows(original, 'It now reads: Doors open at 9');

  expect(await original.getByRole('link', { name: 'View the post' }).count()).toBe(1);
  await button(original, 'Unsend').click();
  await button(original, 'Propose deletion').click();
  expect(await amendment.locator('del').innerText()).toBe('Doors open at 9');
  await button(amendment, 'Approve').click();
  await shows(original.locator('header'), 'Unsent');
  expect(await original.getByRole('link', { name: 'View the post' }).count()).toBe(0);
  expect(await original.locator('button').count()).toBe(0);
});

test("a correction that is being typed waits until the person has read another's", async () => {
  const { world, open } = await startPane();
  const item = await world.until(await world.approved('Monday, for 5 euros'), 'sent');
  const card = cardOf(await open(), item);
  await button(card, 'Correct').click();
  await card.getByLabel('The corrected text').fill('Monday, for 6 euros');
  await world.approve((await world.agent.amend({ id: item.id, body: 'Tuesday, for 5 euros' })).item);
  await shows(card, 'It has just been corrected.');
  expect(await button(card, 'Propose correction').getAttribute('aria-disabled')).toBe('true');

  await button(card, 'Show').click();
  await shows(card, 'It now reads: Tuesday, for 5 euros');
  await button(card, 'I have read it').click();
  await button(card, 'Propose correction').click();
  await shows(card, 'A correction has been proposed.');
});

test('a group that was approved in part is revoked from its card, and once sent is corrected with one approval', async () => {
  const { world, open } = await startPane({ settings: NAMED });
  const sendAt = iso(Date.now() + DAY);
  const { items } = await world.agent.propose({ to: ['news', 'team', 'fans'], body: 'At 8', sendAt });
  await Promise.all(items.slice(0, 2).map((item) => world.approve(item)));
  const page = await open();
  const card = cardOf(page, { id: items[0].groupId });
  await button(card, 'Revoke 2 of 3').click();
  await button(card, 'Send all 3 now').click();
  await button(card, 'Approve and send now').click();
  await shows(page, 'Approved, to go now.');
  await Promise.all(items.map((item) => world.until(item, 'sent')));

  await page.reload();
  await button(card, 'Correct all 3').click();
  await card.getByLabel('The corrected text').fill('At 9');
  await button(card, 'Propose correction for all 3').click();
  const correction = section(page, WAITING).locator('article');
  await button(correction, 'Approve all 3').waitFor();
  await hasTexts(correction.locator('ins'), ['9', '9', '9']);
  await button(correction, 'Approve all 3').click();
  await eventually(() => expect([...texts(world.telegram), ...texts(world.slack)]).toEqual(['At 9', 'At 9', 'At 9']));
});

test('an approver writes for several destinations, with a file and a time, and it waits for approval', async () => {
  const { world, open } = await startPane({
    settings: NAMED,
    files: { 'messaging.json': '{"writer":["telegram:*","slack:*"]}', 'personalities/other/config.yaml': UNGATED },
  });
  const page = await open('/', { as: ['approver', 'writer'], ...BERLIN });
  await link(page, 'Write a post').click();
  await hasTexts(page.getByLabel('Write as').locator('option'), ['Write as…', 'As writer']);
  for (const name of [/^news/, /^team/]) await page.getByRole('checkbox', { name }).check();
  await page.getByLabel('Your text').fill('We are **hiring**');
  await page.getByLabel('Format as Markdown').check();
  await page.getByLabel('Other destinations').fill('discord:100000000000000001');
  await shows(page.getByRole('alert'), 'discord:100000000000000001');
  await page.getByLabel('Other destinations').fill('');
  await page
    .locator('[type=file]')
    .setInputFiles({ name: 'roles.txt', mimeType: 'text/plain', buffer: Buffer.from('roles') });
  await shows(page.locator('figure'), 'roles.txt');
  await page.getByLabel('Send later').fill('tomorrow 14:30');
  await page.keyboard.press('Enter');
  await page.reload();
  await shows(page, '14:30 Europe/Berlin');
  await shows(page.locator('figure'), 'We are hiring');
  await expectClean(page);
  expect((await world.person.list({})).items).toEqual([]);

  await button(page, 'Submit for approval').click();
  await button(page, 'Approve all 2').waitFor();
  const waiting = { state: 'awaiting_approval', sendAt: expect.any(Number), attachments: [{ name: 'roles.txt' }] };
  expect((await world.person.list({})).items).toMatchObject([waiting, waiting]);
});

test('the writer is told when a post needs no approval', async () => {
  const { world, open } = await startPane({ settings: NAMED, files: { 'personalities/writer/config.yaml': UNGATED } });
  const page = await open('/write');
  await page.getByLabel('Other destinations').fill('news');
  await page.getByLabel('Your text').fill('Straight out');
  await shows(page, `No approval is needed for telegram:${CHAT}`);
  await button(page, 'Post it').click();
  await world.telegram.waitForPosts(1);
  expect(texts(world.telegram)).toEqual(['Straight out']);
});

test('the writer is told of a repeat, which would not be stored, and keeps what they typed', async () => {
  const { world, open } = await startPane({ settings: NAMED });
  const { item } = await world.agent.propose({ to: 'news', body: 'Doors open', sendAt: iso(Date.now() + DAY) });
  const page = await open('/write');
  await page.getByLabel('Other destinations').fill('news');
  await page.getByLabel('Your text').fill('Doors open');
  await shows(page, `This repeats ${item.id}, so nothing new is saved for telegram:${CHAT}.`);
  expect(await button(page, 'Submit for approval').getAttribute('aria-disabled')).toBe('true');
  await expectClean(page);

  await page.getByLabel('Other destinations').fill('news, team');
  await button(page, 'Submit for approval').click();
  await shows(page.locator('article'), `slack:${SLACK_CHANNEL}`);
});

test('the inbox and the audit log are searched, and Back returns to the same place', async () => {
  const { world, open } = await startPane({ settings: NAMED });
  const ann = world.as({ name: 'key:ann', role: 'approver' });
  const reject = async (text, reason) => ann.decide({ id: (await world.draft(text)).id, decision: 'reject', reason });
  await world.until(await world.approved('Spring prices', { target: '-1005' }), 'sent');
  await reject('Winter prices', 'too early');
  for (let n = 0; n < 12; n++) await reject(`filler ${n}`);
  const page = await open('/', { viewport: { width: 1100, height: 600 } });
  const lists = (expected) => hasTexts(page.locator('blockquote'), expected);

  await page.getByLabel('Search').fill('PRICES');
  await lists(['Spring prices', 'Winter prices']);
  await button(page, 'More filters').click();
  await page.getByLabel('Decided by').fill('ann');
  await lists(['Winter prices']);
  expect(page.url()).toMatch(/\?q=PRICES&decidedBy=ann$/);
  await expectClean(page);
  await page.getByLabel('State').selectOption('sent');
  await shows(page, 'Nothing matches');
  await page.goBack();
  await page.goBack();
  await lists(['Spring prices', 'Winter prices']);
  expect(await page.getByLabel('Decided by').inputValue()).toBe('');
  await page.getByLabel('Destination').fill('fans');
  await lists(['Spring prices']);
  await page.getByLabel('To', { exact: true }).fill(iso(Date.now() - 2 * DAY).slice(0, 10));
  await shows(page, 'Nothing matches');

  await page.goto('/?q=filler');
  await button(page, 'Show more').click();
  const last = page.locator('article', { hasText: 'filler 0' });
  await last.scrollIntoViewIfNeeded();
  const top = await page.evaluate('scrollY');
  await link(last, 'History').click();
  await shows(page, 'Timeline');
  await page.goBack();
  await last.waitFor();
  await eventually(async () => expect([top > 0, await page.evaluate('scrollY')]).toEqual([true, top]));

  const codes = (expected) => hasTexts(page.locator('summary .code'), expected);
  await page.goto('/audit?category=audit.approval');
  await page.getByLabel('Search').fill('prices');
  await codes(['outbox.reject', 'outbox.approve']);
  for (const [query, expected] of [
    ['q=early', ['outbox.reject']],
    ['q=prices&decidedBy=ann', ['outbox.reject']],
    ['target=fans&category=audit.approval', ['outbox.approve']],
    [`q=winter&state=rejected&since=${iso(Date.now() - DAY).slice(0, 10)}`, ['outbox.reject']],
  ]) {
    await page.goto(`/audit?${query}`);
    await codes(expected);
  }
  await page.getByLabel('To', { exact: true }).fill(iso(Date.now() - 2 * DAY).slice(0, 10));
  await shows(page, 'No rows match');
});

test('several are decided at once, oldest first, and approved only once every text has been on screen', async () => {
  const { world, open } = await startPane();
  await world.person.decide({ id: (await world.draft('sent back')).id, decision: 'request-change', reason: 'shorter' });
  const series = ['one', `two${'\nline'.repeat(120)}`, 'three'];
  const items = [];
  for (const text of [...series, 'spam', 'more spam', 'unsure']) items.push(await world.draft(text));
  const page = await open('/', PHONE);
  const dialog = page.getByRole('dialog');
  async function choose(some, action) {
    for (const item of some) await cardOf(page, item).getByLabel('Select').check();
    await button(section(page, 'Selection'), action).click();
  }
  await shows(page, 'sent back');
  expect((await page.locator('blockquote').allInnerTexts()).map((text) => text.split('\n')[0])).toEqual([
    'one',
    'two',
    'three',
    'spam',
    'more spam',
    'unsure',
    'sent back',
  ]);

  await choose(items.slice(3, 5), 'Reject…');
  await button(dialog, 'Reject 2 items').click();
  await dialog.waitFor({ state: 'detached' });
  await choose(items.slice(5), 'Hold…');
  await dialog.getByLabel('What do they wait for?').fill('the figures');
  await button(dialog, 'Hold 1 item').click();
  await dialog.waitFor({ state: 'detached' });

  await choose(items.slice(0, 3).reverse(), 'Approve…');
  const approve = button(dialog, 'Approve 3 items');
  await section(dialog, 'What you approve').evaluate((box) => box.scrollTo(0, box.scrollHeight));
  await expectClean(page);
  await approve.click({ force: true });
  await shows(dialog, 'Scroll through every text first.');
  await eventually(async () => {
    await button(dialog, 'Read on').evaluateAll(([next]) => next?.click());
    expect(await approve.isEnabled()).toBe(true);
  });
  await approve.focus();
  await page.keyboard.type('approve all yes \n');
  await page.keyboard.press('Control+Enter');
  expect((await world.person.list({ state: 'awaiting_approval' })).items).toHaveLength(4);
  await approve.click();
  await world.telegram.waitForPosts(3);
  expect(texts(world.telegram)).toEqual(series);
  expect(await Promise.all(items.slice(3).map(world.item))).toMatchObject([
    { state: 'rejected' },
    { state: 'rejected' },
    { hold: { reason: 'the figures' } },
  ]);
});

test('when one of a selection has changed, none is decided, and the dialog says which by its words', async () => {
  const { world, open } = await startPane();
  const [first, second] = [await world.draft('Part one'), await world.draft('Part two')];
  const page = await open();
  const dialog = page.getByRole('dialog');
  for (const item of [first, second]) await cardOf(page, item).getByLabel('Select').check();
  await button(section(page, 'Selection'), 'Reject…').click();
  await button(dialog, 'Reject 2 items').waitFor();
  await world.person.edit({ id: second.id, body: 'Other words' });
  await button(dialog, 'Reject 2 items').click();
  await shows(dialog.getByRole('alert'), /^None was rejected, because “Part two” has changed\. Superseded/);
  expect((await world.item(first)).state).toBe('awaiting_approval');
});

test('a group in which only some posts have a time is moved as one', async () => {
  const { world, open } = await startPane({ settings: NAMED });
  const { items } = await world.agent.propose({ to: ['news', 'team'], body: 'Launch' });
  await world.person.edit({ id: items[1].id, sendAt: (await world.store.now()) + DAY });
  const card = cardOf(await open('/'), { id: items[0].groupId });
  await button(card, 'Move').click();
  await card.getByLabel('When?').fill('in 2 hours');
  await button(card, 'Set the time').click();
  const moved = await Promise.all(items.map((item, nth) => world.until(item, { revision: nth + 2 })));
  expect(moved.map(({ sendAt }) => sendAt)).toEqual([expect.any(Number), moved[0].sendAt]);
});

test("a sent post's first words are struck out where the post's are", async () => {
  const { world, open } = await startPane();
  const item = await world.draft('Now ~~$10~~ $8', { format: 'markdown' });
  await world.person.decide({ id: item.id, revision: 1, decision: 'approve' });
  await world.until(item, 'sent');
  await hasTexts(cardOf(await open('/'), item).locator('s'), ['$10']);
});
