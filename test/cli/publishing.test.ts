import { expect, test } from 'vitest';
import { DAY } from '../../shared/limits.ts';
import { readableList } from '../../surfaces/cli/item-view.ts';
import { CHAT, GATED, SLACK_CHANNEL, startWorld } from '../support/world.ts';

const settings = { 'destinations.news.to': `telegram:${CHAT}`, 'destinations.team.to': `slack:${SLACK_CHANNEL}` };

async function start(options = {}) {
  const world = await startWorld({ settings, roles: ['api'], ...options });
  const as = (key) => (args) =>
    world.ethos(args, { env: { ETHOS_URL: world.url, ETHOS_KEY: key, TZ: 'Asia/Kolkata' } });
  return { world, as, agent: as(await world.key('agent', 'writer')), person: as(await world.key('approver')) };
}

test('a draft for several names is edited, moved, approved late and found, by its group', async () => {
  const { world, agent, person } = await start();
  const [sent, slip] = await Promise.all([
    agent(['send', '--to', 'news,team', '--send-at', 'tomorrow 9:00', 'draft', '--json']),
    agent(['send', 'news', '--to', 'team']),
  ]);
  expect(slip.stderr).toContain('Put "news" in --to');
  const { groupId, sendAt } = sent.json.item;
  expect(new Date(sendAt).toISOString()).toContain('T03:30');

  await person(['outbox', 'edit', groupId.slice(0, 8), 'Version 2\nis out']);
  const moved = await person(['outbox', 'schedule', groupId, 'tomorrow', '14:30']);
  expect(moved.stdout.match(/14:30 Asia\/(Kolkata|Calcutta)\. Revision 3 is waiting/g)).toHaveLength(2);

  world.shift(3 * DAY);
  const [news, team] = sent.json.items;
  const stale = await person(['outbox', 'approve', `${news.id}:3`, `${team.id}:2`, '--late']);
  expect([stale.code, (await world.item(news)).state]).toEqual([1, 'awaiting_approval']);
  const approved = await person(['outbox', 'approve', groupId, '--revision', '3', '--late', '--json']);
  expect(approved.json.items).toMatchObject([news, team].map(({ id }) => ({ id, approved: true })));

  const [found, none] = await Promise.all([
    person(['outbox', 'search', 'OUT', 'version', '--target', 'news']),
    person(['outbox', 'list', '--all', '--target', '-100999']),
  ]);
  expect(found.stdout).toMatch(`news (telegram:${CHAT}), from writer\n  │ Version 2 is out\n  ${news.id}  revision 3`);
  expect(found.stdout).not.toContain(team.id);
  expect(none.stdout).toBe('Nothing matches.\n');
});

test('a person composes a draft, and one vote of two is not called an approval', async () => {
  const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.approvals: 2\n` };
  const { world, as } = await start({ files });
  for (const name of ['Ann', 'Bob']) await world.person.setPerson({ name });
  const ann = as((await world.person.createKey({ name: 'ann', role: 'approver', person: 'ann' })).key);
  const { items } = (await ann(['outbox', 'compose', 'news,team', '--personality', 'writer', 'a\x1b[2J', '--json']))
    .json;

  const [text, json] = await Promise.all([
    ann(['outbox', 'approve', items[0].id, '--revision', '1']),
    ann(['outbox', 'approve', items[1].id, '--revision', '1', '--json']),
  ]);
  expect(text.stdout).toMatch(/^counted your vote .* Needs 1 more/);
  expect(json.json).toMatchObject({ approved: false, missingVotes: { count: 1 } });
  expect(readableList((await world.person.list({ text: true })).items)).toMatch(/│ a<U\+001B>\[2J\n.*1 of 2 approvals/);

  await ann(['outbox', 'reject', ...items.map(({ id }) => id)]);
  expect((await world.person.list({ state: 'rejected' })).items).toHaveLength(2);
});

test('a scheduled group is revoked by its id, and listed by the start of it', async () => {
  const { world, person } = await start();
  const { items } = await world.agent.propose({ to: ['news', 'team'], body: 'soon', sendAt: Date.now() + DAY });
  const { groupId } = items[0];
  for (const item of items) await world.approve(item);
  expect(await person(['outbox', 'revoke', groupId])).toMatchObject({ code: 0 });

  const [listed, none] = await Promise.all([
    person(['outbox', 'list', '--group', groupId.slice(0, 10), '--json']),
    person(['outbox', 'list', '--target', 'nwes']),
  ]);
  expect(listed.json.items.map(({ state }) => state)).toEqual(['awaiting_approval', 'awaiting_approval']);
  expect(none.stdout).toBe('Nothing that is waiting matches.\n');
});

test("a group's failed posts are retried, and its correction leaves out a caption that Slack cannot change", async () => {
  const { world, person } = await start({ roles: ['api', 'publisher'] });
  const { file } = await world.agent.upload({ name: 'plan.txt', content: Buffer.from('plan') });
  const { items } = await world.agent.propose({ to: ['news', 'team'], body: 'Old', attachments: [{ id: file.id }] });
  const [news, team] = items;
  world.telegram.failNext({ kind: 'error' });
  for (const item of items) await world.approve(item);
  await Promise.all([world.until(news, 'failed'), world.until(team, 'sent')]);
  expect(await person(['outbox', 'retry', news.groupId])).toMatchObject({ code: 0 });
  await world.until(news, 'sent');

  const { stdout } = await person(['outbox', 'correct', news.groupId, 'New']);
  expect(stdout).toContain(`a correction of ${news.id}.`);
  expect(stdout).toContain(`Left out, as it cannot be corrected now: ${team.id}`);
  const again = await person(['outbox', 'correct', news.groupId, 'Newer']);
  expect(again.stderr).toMatch(new RegExp(`${news.id}.* has an open correction, obx_\\w+\\n.*${team.id}.* is sent`));
});

test("a change to a group's files is refused where it would drop another destination's", async () => {
  const { world, person } = await start();
  const upload = async (name) => ({ id: (await world.agent.upload({ name, content: Buffer.from(name) })).file.id });
  const [plan, prices] = await Promise.all(['plan.txt', 'prices.txt'].map(upload));
  const { items } = await world.agent.propose({ to: ['news', 'team'], body: 'Files', attachments: [plan] });
  await world.person.edit({ id: items[1].id, attachments: [plan, prices] });
  const { stderr } = await person(['outbox', 'edit', items[0].groupId, '--detach', 'plan.txt']);
  expect((await world.item(items[1])).attachments).toHaveLength(2);
  expect(stderr).toContain('have different files');
});

test('an edit changes the message that a post answers, or makes it answer none', async () => {
  const { world, person } = await start();
  const { item } = await world.agent.propose({ to: 'news', body: 'Yes', inReplyTo: '41' });
  await person(['outbox', 'edit', item.id, '--in-reply-to', '42']);
  expect((await world.item(item)).inReplyTo).toBe('42');
  await person(['outbox', 'edit', item.id, '--in-reply-to', '']);
  expect(await world.item(item)).not.toHaveProperty('inReplyTo');
});

test("a change to a group's time names only the posts that it changed", async () => {
  const { world, person } = await start();
  const { items } = await world.agent.propose({ to: ['news', 'team'], body: 'Launch' });
  await world.person.edit({ id: items[1].id, sendAt: (await world.store.now()) + DAY });
  const { stdout } = await person(['outbox', 'schedule', items[0].groupId, 'now']);
  expect(stdout).toBe(`${items[1].id} is to go as soon as it is approved. Revision 3 is waiting for approval.\n`);
});
