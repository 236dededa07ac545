import { expect, onTestFinished, test } from 'vitest';
import { startModel } from '../../infra/stand-ins/model.ts';
import { bot, CHAT, GATED, SLACK_CHANNEL } from '../support/world.ts';
import { aimed } from './clicks.ts';
import {
  button,
  cardOf,
  draftOf,
  hasTexts,
  link,
  pressAlone,
  section,
  shows,
  steady,
  titled,
  WAITING,
  withBrowser,
} from './pane.ts';

const startPane = withBrowser();
const posted = (world) => world.telegram.posts.map(({ request }) => request.body.text);

test('a draft is edited, approved and sent, and its page tells the story', async () => {
  const model = await startModel(() => 'FAIL: nothing backs that claim');
  onTestFinished(() => model.close());
  const { world, open } = await startPane({
    roles: ['reviewer', 'publisher'],
    settings: { provider: 'openai', model: 'm', apiKey: 'model-key', baseUrl: model.url },
    files: {
      'personalities/writer/config.yaml': `${GATED}outbound_policy.approver_personality: editor\n`,
      'personalities/editor/config.yaml': 'name: Editor\n',
      'personalities/editor/SOUL.md': 'You check claims.\n',
    },
  });
  const item = await world.draft('We ship today.\r\nWe are certified.\r\nBye', {
    dataClass: 'public',
    eventId: 'ev-7',
  });
  await world.until(item, 'awaiting_approval');
  const page = await open();
  const card = cardOf(page, item);
  await titled(page, '(1) Outbox');
  await shows(card, 'editor: FAIL — nothing backs that claim');
  expect(await card.innerText()).toMatch(
    /telegram:-100\d+.*writer as tg.*7 days left.*Agent's claim\s+data class: public/s,
  );

  await button(card, 'Edit').click();
  expect(await button(card, 'Save revision').isEnabled()).toBe(false);
  await card.getByLabel('Your text').fill('We ship today.\nWe are glad.\nBye');
  await button(card, 'Save revision').click();
  await shows(card, '(reviewed revision 1) editor: FAIL');
  expect(posted(world)).toEqual([]);

  await button(card, 'Approve').click();
  await shows(section(page, 'Sent'), 'Unsend');
  expect(posted(world)).toEqual(['We ship today.\r\nWe are glad.\r\nBye']);
  await titled(page, 'Outbox');

  await link(card, 'History').click();
  await shows(section(page, 'Timeline'), 'attempt 1');
  await hasTexts(page.locator('del'), ['certified']);
  await hasTexts(page.locator('ins'), ['glad']);
  for (const path of [page.url(), '/audit']) {
    await page.goto(path);
    const record = page.locator('details', { hasText: 'outbox.approve' });
    await aimed(record.locator('summary')).click();
    const { contentHash } = await world.item(item);
    expect(await record.innerText()).toMatch(
      new RegExp(`ev-7.*key:admin-1 \\(admin\\).*third-party.*${contentHash}`, 's'),
    );
  }
  expect(await page.locator('main').textContent()).not.toContain('We ship');
});

test('the inbox can be cleared by keyboard, and a key held down decides only one card', async () => {
  const { world, open } = await startPane();
  const items = [];
  for (const text of ['approve', 'reject', 'change', 'hold']) items.push(await world.draft(text));
  const [approved, rejected, changed, held] = items;
  const page = await open();
  const { keyboard } = page;
  const focused = (item) => page.locator(`#${item.id}:focus`).waitFor();

  await steady(cardOf(page, approved));
  await keyboard.press('a');
  for (const key of 'jjk') await keyboard.press(key);
  await focused(approved);
  expect((await world.item(approved)).state).toBe('awaiting_approval');
  await pressAlone(page, 'a');
  await keyboard.up('a');
  await keyboard.down('Control');
  await keyboard.down('Enter');
  await focused(rejected);
  await steady(cardOf(page, rejected));
  await keyboard.down('Enter');
  await keyboard.up('Enter');
  await keyboard.up('Control');

  for (const [item, key, reason] of [
    [rejected, 'r', 'a rather harsh joke'],
    [changed, 'c', 'shorter'],
  ]) {
    await focused(item);
    await keyboard.press(key);
    await keyboard.type(reason);
    await steady(cardOf(page, item));
    await keyboard.press('Control+Enter');
    await cardOf(page, item).locator('form').waitFor({ state: 'detached' });
  }
  await shows(cardOf(page, changed), 'With the agent');
  await focused(held);
  await keyboard.press('h');
  await keyboard.type('legal');
  await page.getByLabel('Owner').fill('counsel');
  await button(page, 'Hold it').click();
  await shows(cardOf(page, held), 'legal (owner: counsel)');

  await world.until(approved, 'sent');
  expect(await world.item(rejected)).toMatchObject({ state: 'rejected', rejectionReason: 'a rather harsh joke' });
  expect(await world.item(changed)).toMatchObject({ state: 'changes_requested', changeRequest: 'shorter' });
  expect(posted(world)).toEqual(['approve']);
});

test('failed and unconfirmed items stand at the top, each with its own actions', async () => {
  const { world, open } = await startPane({ settings: { 'delivery.unconfirmed': 'hold' } });
  const troubled = async (text, kind, state) => {
    world.telegram.failNext({ kind });
    return world.until(await world.approved(text), state);
  };
  const failed = await troubled('refused', 'error', 'failed');
  const resent = await troubled('lost', 'reset', 'unconfirmed');
  const arrived = await troubled('landed', 'reset', 'unconfirmed');
  world.telegram.failWith(({ body }) => (String(body.text).startsWith('b') ? { kind: 'error' } : undefined));
  const partly = await world.until(await world.approved(`${'a'.repeat(4000)}\n\n${'b'.repeat(200)}`), 'failed');

  const page = await open();
  const top = section(page, 'Needs attention');
  await shows(cardOf(top, partly), 'partly sent: 1 of 2 parts');
  expect(await page.locator('h2').first().innerText()).toBe('Needs attention');
  await shows(cardOf(top, resent), 'It is not sent again without a person.');
  const offered = (item) => cardOf(top, item).locator('button').allInnerTexts();
  expect(await Promise.all([failed, resent, partly].map(offered))).toEqual([
    ['Retry', 'Edit', 'Reject'],
    ['It arrived', 'Resend', 'Abandon'],
    ['Retry', 'Abandon'],
  ]);

  for (const [item, state, ...clicks] of [
    [failed, 'sent', 'Retry'],
    [resent, 'sent', 'Resend', 'Send it again'],
    [arrived, 'sent', 'It arrived', 'Record as arrived'],
    [partly, 'abandoned', 'Abandon', 'Abandon it'],
  ]) {
    for (const name of clicks) await button(cardOf(top, item), name).click();
    await world.until(item, state);
    await cardOf(top, item).waitFor({ state: 'detached' });
  }
  await shows(page, 'Abandoned.');
  await page.reload();
  await shows(cardOf(page, resent), 'Possible duplicate');
  expect(posted(world).slice(1)).toEqual(['refused', 'lost']);
});

test('an unconfirmed post says when it goes again, and offers no second Resend once one is queued', async () => {
  const { world, open } = await startPane();
  world.telegram.failNext({ kind: 'reset' });
  const item = await world.until(await world.approved('lost', { target: '4242' }), 'unconfirmed');
  await world.person.pause({});
  const page = await open();
  const card = cardOf(page, item);
  await shows(card, 'Unless it is settled first, it is sent once more');
  for (const name of ['Resend', 'Send it again']) await button(card, name).click();
  await shows(card, 'It is queued to be sent again.');
  await hasTexts(card.locator('button'), ['It arrived', 'Abandon']);
});

test('a pause holds an approved post, which can be revoked, and a resume lets the rest go', async () => {
  const { world, open } = await startPane();
  const page = await open();
  await button(page, 'Pause…').click();
  await page.getByLabel('What to pause').selectOption('bot');
  await page.getByRole('dialog').getByRole('textbox', { name: 'Bot' }).fill('tg');
  await page.getByLabel('Reason').fill('a complaint');
  await button(page, 'Pause now').click();
  await shows(page.getByRole('complementary'), /Paused: bot tg — a complaint/);

  const [revoked, kept] = [await world.approved('second thoughts'), await world.approved('fine')];
  await button(cardOf(section(page, 'Approved · sending'), revoked), 'Revoke').click();
  await cardOf(section(page, WAITING), revoked).waitFor();
  await page.getByRole('link', { name: 'Fleet' }).click();
  await shows(section(page, 'Bots'), '1 in backlog');
  await shows(section(page, 'Hosts'), /holds (tg, sl|sl, tg)/);
  await shows(page.locator('figure'), '2 proposed');

  await button(page, 'Resume…').click();
  await button(page, 'Resume now').click();
  await world.until(kept, 'sent');
  expect(posted(world)).toEqual(['fine']);
});

test('tool calls, gates and trust are decided in the pane, and only an admin turns a lock', async () => {
  const { world, open } = await startPane({
    files: { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` },
  });
  const args = JSON.parse('{"amount":49,"__proto__":"kept"}');
  const { item: call } = await world.agent.proposeToolCall({ tool: 'refund', arguments: args, runId: 'run-9' });
  const draft = await world.draft();
  const page = await open();
  const card = cardOf(page, call);
  await shows(card, '24 h left');
  expect(await card.innerText()).toMatch(/refund.*writer.*run-9/s);
  await button(card, 'JSON').click();
  expect(JSON.stringify(JSON.parse(await draftOf(card)))).toBe('{"__proto__":"kept","amount":49}');
  expect(await card.locator('footer button').allInnerTexts()).toEqual(
    ['Approve', 'Edit', 'Reject', 'Hold', 'Allow for an hour'].map((label) => expect.stringMatching(`^${label}`)),
  );
  await button(card, 'Approve').click();
  await shows(cardOf(section(page, 'Approved'), call), 'It waits for the agent to run it.');
  expect(await page.locator('main').innerText()).not.toContain('sending');
  await button(cardOf(page, draft), 'Always allow').click();
  await button(page, 'Approve and always allow').click();
  await world.until(draft, 'sent');

  await page.getByRole('link', { name: 'Gates & trust' }).click();
  await button(page, `Revoke writer → telegram:${CHAT}`).click();
  await shows(page, 'Nothing is trusted.');
  expect((await world.person.trust({})).scopes).toEqual([]);
  expect(await page.getByRole('switch').innerText()).toBe('gated');
  await aimed(page.getByRole('switch')).click();
  await page.getByRole('switch', { checked: false }).waitFor();
  expect((await world.person.gates({})).gates).toEqual([{ personality: 'writer', tool: 'refund', gated: false }]);

  const approver = await open('/rules', { as: ['approver'] });
  await approver.locator('[role=switch]:disabled').waitFor();
});

test('the address and the filters narrow the inbox, and a long section is paged', async () => {
  const { world, open } = await startPane({
    settings: ({ telegram }) => bot('telegram.bots.1', 'ads', 'seller', { token: '7:x', apiRoot: telegram.url }),
    files: { 'messaging.json': '{"writer":["*"],"seller":["*"]}' },
  });
  const seller = world.as({ name: 'key:seller', role: 'agent', personalities: ['seller'] });
  await seller.propose({ platform: 'telegram', target: '-1005', body: 'sale' });
  await world.draft('for slack', { platform: 'slack', target: SLACK_CHANNEL });
  await Promise.all(Array.from({ length: 26 }, (_, index) => world.draft(`filler ${index}`)));

  const page = await open('/t/growth/p/seller/outbox');
  const lists = (texts) => hasTexts(page.locator('blockquote'), texts);
  await lists(['sale']);
  await page.getByLabel('Personality').selectOption('writer');
  await page.getByLabel('Bot', { exact: true }).selectOption('sl');
  await lists(['for slack']);
  expect(page.url()).toMatch(/\/p\/writer\/outbox\?bot=sl$/);

  await page.goto('/');
  await shows(section(page, WAITING), /^28$/);
  expect(await page.locator('article').count()).toBe(25);
  await button(page, 'Show more').click();
  await shows(page, /^filler 25$/);
  await page.getByRole('combobox', { name: 'Destination' }).fill('telegram:-1005');
  await lists(['sale']);
});

test("an item's open page follows its edits without reading the earlier revisions again", async () => {
  const { world, open } = await startPane();
  const { id } = await world.draft('first');
  await world.person.edit({ id, body: 'second' });
  await world.person.edit({ id, revision: 2, body: 'third' });
  const page = await open();
  await page.goto(`/items/${id}`);
  const changes = page.locator('.panel', { has: page.locator('ins') }).last();
  await shows(changes.locator('ins'), 'third');

  const asked = [];
  page.on('request', (request) => request.url().includes('/history') && asked.push(new URL(request.url())));
  await world.person.edit({ id, revision: 3, body: 'fourth' });
  await shows(changes.locator('ins'), 'fourth');
  // `to=0` reads only the audit rows.
  const forRevisions = asked.filter(({ searchParams }) => searchParams.get('to') !== '0');
  expect(Math.min(...forRevisions.map(({ searchParams }) => Number(searchParams.get('from'))))).toBe(3);
  await page.getByLabel('Revisions to compare').selectOption('2');
  await shows(changes.locator('del'), 'first');
});
