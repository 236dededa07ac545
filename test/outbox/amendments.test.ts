import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startDiscord } from '../../infra/stand-ins/discord.ts';
import { readSlack } from '../../infra/stand-ins/slack.ts';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { readTelegram } from '../../infra/stand-ins/telegram.ts';
import { revisionKey } from '../../queues/items.ts';
import { HOUR } from '../../shared/limits.ts';
import { offeredActions, offeredAmendments } from '../../shared/model/actions.ts';
import { readableList } from '../../surfaces/cli/item-view.ts';
import { agentApi } from '../../surfaces/client/agent-api.ts';
import { AGENT_TOOLS } from '../../surfaces/client/agent-tools.ts';
import { bot, CHAT, GATED, SLACK_CHANNEL, startWorld, UNGATED } from '../support/world.ts';

const TARGETS = { telegram: CHAT, slack: SLACK_CHANNEL, discord: '900001', email: 'reader@example.com' };
const LENGTHS = { telegram: 4096, slack: 4000, discord: 2000 };

async function start(options = {}) {
  const [discord, smtp] = [await startDiscord({ rateLimits: false }), await startSmtp()];
  onTestFinished(async () => void (await Promise.all([discord.close(), smtp.close()])));
  const settings = {
    ...bot('discord.bots.0', 'dc', 'writer', { token: 'discord-token', apiUrl: discord.url }),
    ...bot('email.accounts.0', 'mail', 'writer', { from: 'bot@example.com', url: smtp.url }),
  };
  const world = await startWorld({ settings, ...options });
  const amend = async ({ id }, input, who = world.agent) => (await who.amend({ id, ...input })).item;
  const carryOut = async (item) => world.until(await world.approve(item), 'sent');
  return Object.assign(world, {
    discord,
    amend,
    carryOut,
    amended: async (item, input) => carryOut(await amend(item, input)),
    sent: async (platform, body, more) =>
      carryOut(await world.draft(body, { platform, target: TARGETS[platform], ...more })),
    texts: (platform) => world[platform].posts.map(({ text }) => text.trim()),
    async file(name) {
      return { id: (await world.agent.upload({ name, content: Buffer.from(`bytes of ${name}`) })).file.id };
    },
  });
}

const refused = (code, words) => ({ code, message: expect.stringContaining(words) });

test('a post of three messages is corrected to two, corrected again, and unsent, on each platform', async () => {
  const world = await start();
  const walk = async ([platform, length]) => {
    const filling = (...letters) => letters.map((letter) => letter.repeat(length - 10));
    const post = await world.sent(platform, filling('a', 'b', 'c').join('\n\n'));
    expect(offeredAmendments(post)).toEqual(['correct', 'unsend']);
    await expect(world.amend(post, { body: filling('a', 'b', 'c', 'd').join('\n\n') })).rejects.toMatchObject(
      refused('INVALID_INPUT', `has 3, of at most ${length} characters`),
    );

    const { item: correction, message } = await world.agent.amend({
      id: post.id,
      body: filling('a', 'x').join('\n\n'),
    });
    expect(message).toContain(`${post.id} in ${platform}:${TARGETS[platform]} is NOT corrected yet`);
    expect(correction).toMatchObject({
      state: 'awaiting_approval',
      parts: 3,
      amends: { id: post.id, kind: 'correction' },
    });
    expect(correction.amends.text).toBe(filling('a', 'b', 'c').join('\n\n'));
    expect((await world.item(post)).openAmendment).toEqual({ id: correction.id, kind: 'correction' });
    expect(world.texts(platform)).toEqual(filling('a', 'b', 'c'));
    await world.carryOut(correction);
    expect(world.texts(platform)).toEqual(filling('a', 'x'));
    expect((await world.agent.show({ id: correction.id })).attempts).toHaveLength(3);

    // The deleted message is not deleted again, and a correction's id stands for its post.
    const second = await world.amended(correction, { body: '@everyone <!channel> short' });
    expect(second).toMatchObject({ parts: 2, amends: { id: post.id, text: filling('a', 'x').join('\n\n') } });
    expect(world.texts(platform)).toEqual(['@everyone <!channel> short']);
    expect((await world.item(post)).amended).toMatchObject({ id: second.id, text: '@everyone <!channel> short' });

    const deletion = await world.amend(post, { delete: true }, world.person);
    expect(offeredActions(deletion)).toEqual(['approve', 'hold', 'reject']);
    expect(await world.carryOut(deletion)).toMatchObject({ parts: 1 });
    expect(world.texts(platform)).toEqual([]);
    const shown = await world.agent.show({ id: post.id });
    expect(shown.message).toContain(`Unsent by ${deletion.id}.`);
    expect(offeredAmendments(shown.item)).toEqual([]);
    const { rows } = await world.person.history({ id: post.id });
    expect(rows.at(-1)).toMatchObject({ code: 'outbox.amend', cause: `unsent by ${deletion.id}` });
    await expect(world.amend(post, { body: 'back' })).rejects.toMatchObject(refused('CONFLICT', 'already unsent'));
    await expect(world.draft('re', { platform, target: TARGETS[platform], inReplyTo: post.id })).rejects.toMatchObject(
      refused('INVALID_INPUT', 'was unsent'),
    );
  };
  await Promise.all(Object.entries(LENGTHS).map(walk));
  const lastBody = (platform, name) => world[platform].requests.findLast(({ method }) => method === name).body;
  expect(lastBody('discord', 'editMessage')).toMatchObject({ allowed_mentions: { parse: [] }, flags: 4 });
  expect(lastBody('slack', 'chat.update').text).toContain('&lt;!channel&gt;');
  expect(lastBody('telegram', 'editMessageText').link_preview_options).toEqual({ is_disabled: true });
});

test('an amendment needs only the last one before it, which knows what the earlier ones deleted', async () => {
  const world = await start();
  const post = await world.sent('telegram', ['a', 'b'].map((letter) => letter.repeat(4000)).join('\n\n'));
  const first = await world.amended(post, { body: 'One' });
  await world.amended(post, { body: 'Two' });
  await world.store.read((redis) => redis.del(world.store.key(revisionKey(first))));
  expect(await world.amended(post, { delete: true })).toMatchObject({ parts: 1, amends: { text: 'Two' } });
  expect(world.texts('telegram')).toEqual([]);
});

test('a correction keeps the format and the files, and unsending removes the files', async () => {
  const world = await start();
  const attachments = [await world.file('one.txt'), await world.file('two.txt')];
  const [album, upload, share] = await Promise.all(
    ['telegram', 'discord', 'slack'].map((platform) =>
      world.sent(platform, '**Old** news', { format: 'markdown', attachments }),
    ),
  );
  await Promise.all([album, upload].map((post) => world.amended(post, { body: '**New** news' })));
  const bold = { text: 'New news', spans: [{ style: 'bold', start: 0, end: 3 }] };
  expect(world.telegram.posts.map(readTelegram)).toMatchObject([{ text: '' }, bold]);
  expect(world.discord.posts).toMatchObject([
    { text: '**New** news', files: [{ name: 'one.txt' }, { name: 'two.txt' }] },
  ]);
  await expect(world.amend(album, { body: 'x'.repeat(1025) })).rejects.toMatchObject(
    refused('INVALID_INPUT', 'takes 1024'),
  );
  expect(offeredAmendments(share)).toEqual(['unsend']);
  await expect(world.amend(share, { body: 'New' })).rejects.toMatchObject(
    refused('CONFLICT', 'caption cannot be corrected'),
  );

  await Promise.all([album, upload, share].map((post) => world.amended(post, { delete: true })));
  expect([world.telegram.posts, world.discord.posts, world.slack.posts]).toEqual([[], [], []]);
  expect(world.slack.requests.filter(({ method }) => method === 'files.delete')).toHaveLength(2);

  const post = await world.sent('slack', '**Old** news', { format: 'markdown' });
  await world.amended(post, { body: '**New** news' });
  expect(readSlack(world.slack.posts[0])).toMatchObject(bold);
  await world.amended(post, { body: '*See* https://example.com/a.', format: 'text' });
  expect(readSlack(world.slack.posts[0])).toMatchObject({
    text: '*See* https://example.com/a.',
    spans: [{ url: 'https://example.com/a' }],
  });
});

test('an edit or a deletion whose answer is lost settles by itself, and an edit of a deleted message fails', async () => {
  const world = await start();
  const methods = {
    telegram: ['editMessageText', 'deleteMessage'],
    slack: ['chat.update', 'chat.delete'],
    discord: ['editMessage', 'deleteMessage'],
  };
  const walk = async ([platform, [edit, remove]]) => {
    const post = await world.sent(platform, 'Tpyo');
    world[platform].failNext({ kind: 'reset', stored: true }, edit);
    expect((await world.amended(post, { body: 'Typo' })).possibleDuplicate).toBeUndefined();
    expect(world.texts(platform)).toEqual(['Typo']);
    world[platform].failNext({ kind: 'html' }, remove);
    world[platform].failNext({ kind: 'server-error', stored: true }, remove);
    const { attempts } = await world.agent.show(await world.amended(post, { delete: true }).then(({ id }) => ({ id })));
    expect(attempts.map(({ outcome }) => outcome)).toEqual(['unknown', 'unknown', 'sent']);
    expect(world.texts(platform)).toEqual([]);

    const gone = await world.sent(platform, 'Deleted by hand');
    world[platform].posts.length = 0;
    const failed = await world.until(await world.approve(await world.amend(gone, { body: 'Too late' })), 'failed');
    expect(failed.failureReason).toContain('the message to correct has been deleted');
    expect((await world.item(gone)).amended).toBeUndefined();
  };
  await Promise.all(Object.entries(methods).map(walk));
});

test('a post has one open amendment, which is edited, repeated and rejected like a draft', async () => {
  const world = await start();
  const post = await world.sent('telegram', 'First');
  const raced = await Promise.allSettled(['A', 'B'].map((body) => world.amend(post, { body, idempotencyKey: body })));
  const open = raced.find(({ value }) => value).value;
  const body = raced[0].value ? 'A' : 'B';
  expect(raced.find(({ reason }) => reason).reason).toMatchObject(refused('CONFLICT', `open amendment, ${open.id}`));
  expect((await world.amend(post, { body })).id).toBe(open.id);

  await expect(world.person.edit({ id: open.id, mentions: true })).rejects.toMatchObject(
    refused('INVALID_INPUT', 'only the text'),
  );
  const { item: edited } = await world.person.edit({ id: open.id, body: 'Second' });
  await expect(world.approve(open)).rejects.toMatchObject({ code: 'CONFLICT' });
  await world.carryOut(edited);
  expect(world.texts('telegram')).toEqual(['Second']);
  expect((await world.amend(post, { body, idempotencyKey: body })).id).toBe(open.id);
  await expect(world.amend(post, { body: 'Second' })).rejects.toMatchObject(
    refused('CONFLICT', 'already reads exactly so'),
  );

  await world.agent.cancel({ id: (await world.amend(post, { body: 'Thought better of' })).id });
  expect(await world.item(post)).not.toHaveProperty('openAmendment');

  const deletion = await world.amend(post, { delete: true });
  await expect(world.person.edit({ id: deletion.id, body: 'x' })).rejects.toMatchObject({ code: 'CONFLICT' });
  await world.person.decide({ id: deletion.id, decision: 'reject' });
  expect(await world.item(post)).not.toHaveProperty('openAmendment');
  await expect(world.amend(post, { delete: true })).rejects.toMatchObject({ code: 'RECENTLY_REJECTED' });
  const again = await world.amend(post, { delete: true }, world.person);
  expect(again.state).toBe('awaiting_approval');

  // The approval covers which message goes.
  const key = world.store.key(`text:${again.id}:1`);
  await world.store.read(async (redis) => redis.set(key, (await redis.get(key)).replace(/"messageId":"/, '$&9')));
  expect((await world.until(await world.approve(again), 'failed')).failureReason).toContain('does not match');
  expect(world.telegram.requests.filter(({ method }) => method === 'deleteMessage')).toEqual([]);
});

test('an amendment passes the gate as a post does, except that trust never covers it', async () => {
  const policy = 'personalities/writer/config.yaml';
  const world = await start({ files: { [policy]: `${GATED}outbound_policy.trust_ladder: true\n` } });
  const post = await world.until(await world.approve(await world.draft('Trusted'), { always: true }), 'sent');
  const correction = await world.amend(post, { body: 'Not trusted' });
  expect(correction).toMatchObject({ state: 'awaiting_approval', rule: 'gated' });
  expect(offeredActions(correction, ['writer'])).not.toContain('always');
  await expect(world.approve(correction, { always: true })).rejects.toMatchObject(
    refused('INVALID_INPUT', 'Trust never'),
  );
  await world.carryOut(correction);

  const stranger = world.as({ name: 'key:other', role: 'agent', personalities: ['other'] });
  await expect(world.amend(post, { delete: true }, stranger)).rejects.toMatchObject({ code: 'NOT_FOUND' });
  await expect(world.amend(post, { delete: true, origin: `telegram:${CHAT}` })).rejects.toMatchObject({
    code: 'FORBIDDEN',
  });
  await world.write(policy, UNGATED);
  expect(await world.amend(post, { body: 'Direct' })).toMatchObject({ state: 'sent', rule: 'not-gated' });
  await world.write('messaging.json', '{"writer":[]}');
  await expect(world.amend(post, { delete: true })).rejects.toMatchObject({ code: 'TARGET_NOT_ALLOWED' });
});

test("the command line and the agents' tool propose amendments, and the terminal shows the change", async () => {
  const world = await start();
  const post = await world.sent('telegram', 'Doors open at 8 sharp');
  const { id } = JSON.parse(
    (await world.ethos(['outbox', 'correct', post.id, '--json'], { input: 'Doors open at 9 sharp' })).stdout,
  );
  expect((await world.ethos(['outbox', 'show', id])).stdout).toContain('│ Doors open at [-8-]{+9+} sharp');
  await world.carryOut(await world.item({ id }));

  const said = await AGENT_TOOLS.amend_message.run(agentApi(world.agent, {}), { id: post.id, delete: true, body: '' });
  expect(said).toContain('NOT unsent yet');
  const deletion = (await world.item(post)).openAmendment;
  const held = await AGENT_TOOLS.held_drafts.run(agentApi(world.agent, {}), { action: 'list' });
  expect(held).toMatch(new RegExp(`${deletion.id} .* Unsends ${post.id}`));
  expect((await world.ethos(['outbox', 'unsend', post.id])).stdout).toContain(
    `proposed ${deletion.id}, a deletion of ${post.id}`,
  );
  expect((await world.ethos(['outbox', 'show', deletion.id])).stdout).toContain(
    'with any files\n│ Doors open at 9 sharp',
  );

  const listed = readableList((await world.person.list({ state: 'all', text: true })).items);
  expect(listed).toContain(
    `from writer\n  Unsends ${post.id}: deletes its messages and files from the chat.\n  ${deletion.id}`,
  );
  expect(listed).toMatch(new RegExp(`│ Doors open at 9 sharp\\n  Corrects ${post.id}: .*\\n  ${id}`));
  expect(listed).toContain(`\n  Corrected by ${id}. A deletion is open: ${deletion.id}.\n  ${post.id}`);
});

test("the command line amends each of a group's posts that can be, and names the rest", async () => {
  const world = await start();
  const to = ['telegram', 'slack', 'email'].map((platform) => `${platform}:${TARGETS[platform]}`);
  const { items } = await world.agent.propose({ to, body: 'Doors open at 8' });
  await Promise.all(items.map(world.carryOut));
  const { stdout } = await world.ethos(['outbox', 'correct', items[0].groupId, 'Doors open at 9']);
  expect(stdout).toContain(`cannot be corrected now: ${items[2].id}`);
  const [groupId] = stdout.match(/grp_\w+/);
  await world.ethos(['outbox', 'approve', groupId, '--revision', '1']);
  for (const correction of (await world.person.list({ groupId })).items) await world.until(correction, 'sent');
  expect([world.telegram.posts[0].text, world.slack.posts[0].text]).toEqual(['Doors open at 9', 'Doors open at 9']);

  const unsent = JSON.parse((await world.ethos(['outbox', 'unsend', items[0].groupId, '--json'])).stdout);
  expect(unsent.items.map(({ amends }) => amends.id).sort()).toEqual([items[0].id, items[1].id].sort());
});

test('posts of one draft are amended as one group, or not at all', async () => {
  const world = await start();
  const to = ['telegram', 'slack', 'email'].map((platform) => `${platform}:${TARGETS[platform]}`);
  const { items: posts } = await world.agent.propose({ to, body: 'Doors open at 8' });
  const [[first, slack, email], other] = await Promise.all([
    Promise.all(posts.map(world.carryOut)),
    world.sent('discord', 'Hi'),
  ]);
  const correct = (also, idempotencyKey) => world.agent.amend({ id: first.id, also, body: 'At 9', idempotencyKey });
  await expect(correct([slack.id, email.id])).rejects.toThrow(/because of email:.*cannot correct or unsend/);
  await expect(correct([other.id])).rejects.toThrow('not posts of one draft');
  expect((await world.person.list({})).items).toEqual([]);

  const also = [slack.id, first.id];
  const { items } = await correct(also, 'once');
  const { groupId } = items[0];
  expect(items).toMatchObject([first, slack].map(({ id }) => ({ groupId, amends: { id, text: 'Doors open at 8' } })));
  expect(groupId).not.toBe(first.groupId);
  for (const key of ['once', undefined])
    expect((await correct(also, key)).items.map(({ id }) => id)).toEqual(items.map(({ id }) => id));
});

test('a restored post still knows its amendments, and can be amended further', async () => {
  const old = await start();
  const post = await old.sent('telegram', 'First');
  await old.amended(post, { body: 'Second' });
  const deletion = await old.amend(post, { delete: true });
  const backup = join(old.stateDir, 'backup.jsonl');
  await old.ethos(['outbox', 'export', backup]);

  const world = await start({ telegram: old.telegram });
  await world.ethos(['outbox', 'import', backup]);
  expect(await world.item(post)).toEqual(await old.item(post));
  const { rows } = await world.person.audit({ category: 'outbox.amend' });
  expect(rows).toHaveLength(1);
  await world.carryOut(await world.item(deletion));
  expect(world.texts('telegram')).toEqual([]);
});

test('what cannot be amended is refused at propose, and what is left of a doubtful post can be unsent', async () => {
  const world = await start();
  const refusal = (item, input, code, words) =>
    expect(world.amend(item, input)).rejects.toMatchObject(refused(code, words));
  const resolve = ({ id }, outcome) => world.person.resolve({ id, outcome });
  await refusal(
    await world.sent('email', 'Hello', { subject: 'Hi' }),
    { delete: true },
    'INVALID_INPUT',
    'cannot correct or unsend',
  );
  await refusal(await world.draft('Waiting'), { body: 'x' }, 'CONFLICT', 'only a sent post');
  const old = await world.sent('telegram', 'Old');
  await refusal(old, {}, 'INVALID_INPUT', 'Give either');
  await refusal(old, { body: 'x', delete: true }, 'INVALID_INPUT', 'Give either');
  await refusal(old, { body: ' ' }, 'INVALID_INPUT', 'empty');

  async function unconfirmed(body) {
    world.telegram.failWith(({ posting, body }) =>
      posting && body.text.includes('lost') ? { kind: 'reset', stored: true } : undefined,
    );
    const item = await world.until(await world.approved(body), 'unconfirmed');
    world.telegram.failWith();
    return item;
  }
  const vouched = await unconfirmed('lost receipt');
  await refusal(vouched, { delete: true }, 'CONFLICT', 'first settle it');
  await resolve(vouched, 'delivered');
  await refusal(vouched, { delete: true }, 'CONFLICT', 'lacks a receipt');

  const doubled = await unconfirmed('lost twin');
  await resolve(doubled, 'resend');
  await world.until(doubled, 'sent');
  expect((await world.amended(doubled, { delete: true })).warnings).toMatchObject([{ code: 'stray-copy' }]);

  const partly = await unconfirmed(`${'a'.repeat(4090)}\n\nlost second part`);
  await resolve(partly, 'abandon');
  await refusal(partly, { body: 'x' }, 'CONFLICT', 'only partly sent');
  await world.amended(partly, { delete: true });
  expect(world.texts('telegram')).toEqual(['Old', 'lost receipt', 'lost twin', 'lost second part']);

  world.shift(48 * HOUR);
  await refusal(old, { delete: true }, 'CONFLICT', 'over 48 hours old');
  expect(offeredAmendments(old, Date.now() + 48 * HOUR)).toEqual(['correct']);
  expect((await world.amend(old, { body: 'Still correctable' })).state).toBe('awaiting_approval');
});
