import { expect, onTestFinished, test } from 'vitest';
import { failure, startModel } from '../../infra/stand-ins/model.ts';
import { reviewLine } from '../../shared/describe.ts';
import { HOUR } from '../../shared/limits.ts';
import { png } from '../support/sample-files.ts';
import { bot, CHAT, eventually, GATED, startWorld } from '../support/world.ts';

const REVIEWED = `${GATED}outbound_policy.approver_personality: brand-editor\n`;

/** `writer` and each of `others` have a bot, and the scripted model as their reviewer. */
async function reviewedBy(script, { settings, roles, others = ['other'] } = {}) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  const names = ['writer', ...others];
  const botsAt = (apiRoot) =>
    others.map((name, n) => bot(`telegram.bots.${n + 1}`, name, name, { token: `65432${n}:token`, apiRoot }));
  const world = await startWorld({
    roles,
    settings: ({ telegram }) =>
      Object.assign(
        { provider: 'openai', model: 'm', apiKey: 'model-key', baseUrl: model.url },
        ...botsAt(telegram.url),
        settings,
      ),
    files: {
      'messaging.json': JSON.stringify(Object.fromEntries(names.map((name) => [name, ['*']]))),
      ...Object.fromEntries(names.map((name) => [`personalities/${name}/config.yaml`, REVIEWED])),
      'personalities/brand-editor/SOUL.md': 'Check every claim.',
    },
  });
  return Object.assign(world, {
    model,
    async draftAs(name, body) {
      const agent = world.as({ name: `key:${name}`, role: 'agent', personalities: [name] });
      return (await agent.propose({ platform: 'telegram', target: CHAT, body })).item;
    },
    drafts: (count) => Promise.all(Array.from({ length: count }, (_, index) => world.draft(`draft ${index}`))),
  });
}

test('the reviewer is told what an amendment does, and reads the post that it changes', async () => {
  const prompts = [];
  const world = await reviewedBy(({ prompt }) => prompts.push(prompt) && 'PASS Fine.');
  const post = await world.until(await world.draft('Doors open at 8'), 'awaiting_approval');
  await world.until(await world.approve(post), 'sent');
  await world.until((await world.agent.amend({ id: post.id, delete: true })).item, 'awaiting_approval');
  expect(prompts[1]).toContain(`Unsends ${post.id}`);
  expect(prompts[1]).toContain('The sent post now reads: Doors open at 8');
});

test('the reviewer of a correction to a group reads each text that it would replace', async () => {
  const prompts = [];
  const world = await reviewedBy(({ prompt }) => prompts.push(prompt) && 'PASS Fine.');
  const { items } = await world.agent.propose({ to: ['telegram:1', 'telegram:2', 'telegram:3'], body: 'Open at 8' });
  await world.until(items[1], 'awaiting_approval');
  items[1] = (await world.person.edit({ id: items[1].id, body: 'Closed today' })).item;
  await Promise.all(items.map(async (item) => world.until(await world.approve(item), 'sent')));
  const [id, ...also] = items.map((item) => item.id);
  await world.until((await world.agent.amend({ id, also, body: 'Open at 9' })).item, 'awaiting_approval');
  expect(prompts[1].match(/^The sent post.*/gm)).toEqual([
    'The sent post in telegram:1, telegram:3 now reads: Open at 8',
    'The sent post in telegram:2 now reads: Closed today',
  ]);
});

test('a FAIL reaches the person with its reasons, the agent without them, and blocks nothing', async () => {
  const world = await reviewedBy(['FAIL: the claim is not in truth-pack.md']);
  const item = await world.until(await world.draft(), 'awaiting_approval');
  expect(reviewLine(item)).toBe('brand-editor: FAIL — the claim is not in truth-pack.md');
  const told = [
    await world.agent.show({ id: item.id }),
    await world.agent.list({}),
    await world.draft(),
    await world.person.audit({}),
  ];
  expect(JSON.stringify([told, world.logs])).not.toContain('truth-pack');
  expect(told[0].item.review.verdict).toBe('fail');
  await world.until(await world.approve(item), 'sent');
});

test("a PASS approves nothing, is labelled after a person's edit, and an agent's revision is reviewed anew", async () => {
  const world = await reviewedBy(['PASS', 'FAIL']);
  const { id } = await world.until(await world.draft(), 'awaiting_approval');
  expect(reviewLine((await world.person.edit({ id, body: 'edited' })).item)).toBe(
    '(reviewed revision 1) brand-editor: PASS',
  );
  await world.person.decide({ id, revision: 2, decision: 'request-change', reason: 'again' });
  await world.agent.revise({ id, revision: 2, body: 'revised' });
  await world.until({ id }, { state: 'awaiting_approval', review: { verdict: 'fail', revision: 3 } });
  expect(world.telegram.posts).toEqual([]);
});

test('a review cut short by a shutdown is done by the next host', async () => {
  let asked;
  const firstAsked = new Promise((resolve) => (asked = () => resolve()));
  let turns = 0;
  const world = await reviewedBy(() => (turns++ > 0 ? 'PASS' : new Promise(asked)));
  const item = await world.draft();
  await firstAsked;
  await world.gateway.stop();
  await world.start();
  await world.until(item, { review: { verdict: 'pass' } });
});

test("1,000 drafts of one personality do not hold up another's review", async () => {
  const settings = { 'limits.pendingPerPersonality': 2000, 'limits.reviewsPerHour': 2000 };
  const stallOnWriter = ({ prompt }) => (prompt.includes('Proposed by: writer') ? new Promise(() => {}) : 'PASS');
  const world = await reviewedBy(stallOnWriter, { settings, roles: [] });
  await world.drafts(1000);
  await world.start(['reviewer']);
  await world.addHost({ roles: ['reviewer'] });
  await eventually(() => expect(world.model.requests).toHaveLength(4));
  await world.until(await world.draftAs('other', 'mine'), { review: { verdict: 'pass' } });
  expect(world.model.requests).toHaveLength(5);
});

test('a personality goes to the back of the queue after its turn', async () => {
  const busy = Array.from({ length: 8 }, (_, index) => `busy-${index}`);
  // Eight personalities fill a host's slots, and the second turn of each never ends.
  const stallOnFifth = ({ prompt }) => (prompt.includes('draft 5') ? new Promise(() => {}) : 'PASS');
  const world = await reviewedBy(stallOnFifth, { roles: [], others: [...busy, 'other'] });
  for (const name of busy) for (let n = 1; n <= 5; n++) await world.draftAs(name, `draft ${n}`);
  const last = await world.draftAs('other', 'mine');
  await world.start(['reviewer']);
  await world.until(last, 'awaiting_approval');
  await eventually(() => expect(world.model.requests).toHaveLength(8 * 5 + 1));
});

test('past its hourly limit, counted across hosts, a draft reaches a person unreviewed and says why', async () => {
  const world = await reviewedBy(() => 'PASS', { settings: { 'limits.reviewsPerHour': 5 }, roles: ['reviewer'] });
  await world.addHost({ roles: ['reviewer'] });
  const items = await Promise.all((await world.drafts(12)).map((item) => world.until(item, 'awaiting_approval')));
  const skipped =
    'brand-editor: UNAVAILABLE — Not reviewed: writer is over its 5 reviews an hour (limits.reviewsPerHour).';
  expect(items.map(reviewLine).sort()).toEqual([...Array(5).fill('brand-editor: PASS'), ...Array(7).fill(skipped)]);
  expect(world.model.requests).toHaveLength(5);

  await world.until(await world.draftAs('other', 'mine'), { review: { verdict: 'pass' } });
  world.shift(HOUR);
  await world.until(await world.draft('an hour later'), { review: { verdict: 'pass' } });
});

test('a draft past the limit does not wait for the reviews ahead of it', async () => {
  const world = await reviewedBy(() => new Promise(() => {}), { settings: { 'limits.reviewsPerHour': 1 }, roles: [] });
  await world.draft('first');
  const second = await world.draft('second');
  await world.start(['reviewer']);
  await world.until(second, { state: 'awaiting_approval', review: { verdict: 'unavailable' } });
});

test('a damaged draft uses up no turn of its personality, and one that has lost its text goes to a person', async () => {
  const world = await reviewedBy(() => 'PASS', { settings: { 'limits.reviewsPerHour': 2 }, roles: [] });
  const [textless, ...damaged] = await world.drafts(6);
  const sound = await world.draft('sound');
  await world.store.read(async (redis) => {
    await redis.del(world.store.key(`text:${textless.id}:1`));
    for (const { id } of damaged) await redis.set(world.store.key(`item:${id}`), '{"id":');
  });
  await world.start(['reviewer']);
  await world.until(sound, { review: { verdict: 'pass' } });
  await eventually(async () => expect((await world.person.status({})).counts.awaiting_approval).toBe(2));

  await world.start(['reconciler']);
  await eventually(async () => expect(JSON.stringify(await world.person.status({}))).toContain(damaged[0].id));
});

test('a rejected draft costs no model call, nor does a paused personality until it is resumed', async () => {
  const world = await reviewedBy(() => 'PASS', { roles: [] });
  const rejected = await world.draft('rejected');
  await world.person.decide({ id: rejected.id, revision: 1, decision: 'reject', reason: 'spam' });
  const held = await world.draft('held');
  await world.person.pause({ personality: 'writer', reason: 'runaway' });
  await world.start(['reviewer', 'reconciler']);
  await world.until(await world.draftAs('other', 'mine'), 'awaiting_approval');
  expect(world.model.requests).toHaveLength(1);
  expect((await world.item(held)).state).toBe('awaiting_review');

  await world.person.resume({ personality: 'writer' });
  await world.until(held, { review: { verdict: 'pass' } });
  expect(world.model.requests).toHaveLength(2);
});

test.each([
  ['path', (url) => url.replace('/v1', '/s3cr3t%2Bvalue/v1')],
  ['user info', (url) => url.replace('//', '//me:s3cr3t%2Bvalue@')],
  ['query', (url) => `${url}?key=s3cr3t%2Bvalue`],
  ['mistyped form', (url) => `${url.replace('://', ':/')}/s3cr3t%2Bvalue`],
])("a secret in baseUrl's %s reaches no item, log, backup or report", async (_, withSecret) => {
  const world = await reviewedBy(({ path }) => failure(404, `Cannot POST ${path} (${decodeURIComponent(path)})`), {
    roles: [],
  });
  await world.set({ baseUrl: withSecret(world.model.url) });
  await world.start();
  const item = await world.until(await world.draft(), { review: { verdict: 'unavailable' } });
  const commands = await Promise.all([world.ethos(['doctor']), world.ethos(['outbox', 'export'])]);
  expect(commands[0].stdout).toContain('brand-editor');
  expect(commands[1].stdout).toContain(item.id);
  expect(JSON.stringify([item, await world.person.status({}), world.logs, commands])).not.toContain('s3cr3t');
});

test('the reviewer reads a post as readers will, with its recipients, image and context', async () => {
  const settings = bot('email.accounts.0', 'mail', 'writer', { from: 'news@example.com', bcc: 'archive@example.com' });
  const world = await reviewedBy(() => 'PASS Fine.', { settings });
  const { file } = await world.agent.upload({ name: 'chart.png', content: png() });
  const item = await world.draft('**Pay** ~~now~~ [here][1]\n\n[1]: https://other.example/pay', {
    platform: 'email',
    target: 'ana@example.com',
    format: 'markdown',
    cc: ['bo@example.com'],
    attachments: [{ id: file.id, alt: 'Sales' }],
    context: 'How do I pay?\nCc: nobody',
  });
  await world.until(item, { review: { verdict: 'pass', reasons: 'Fine.' } });
  await world.person.decide({ id: item.id, decision: 'request-change', reason: 'shorter' });
  await world.agent.revise({ id: item.id, body: 'Pay.' });
  await world.until(item, { review: { revision: 2 } });

  const [{ prompt, images }, second] = world.model.requests;
  expect(prompt).toContain('Cc: bo@example.com\nBcc: archive@example.com\nFormat: markdown\nFile: "chart.png"');
  expect(prompt).toContain('\n\nPay ~~now~~ here (https://other.example/pay)\nEND');
  expect(images).toEqual([{ type: 'image/png', base64: png().toString('base64') }]);
  for (const each of [prompt, second.prompt]) expect(each).toContain("(the agent's claim): How do I pay?↵Cc: nobody\n");
});

test('the reviewer reads a gated tool call and is asked what it would do, and an allowed one skips it', async () => {
  const world = await reviewedBy(['PASS It refunds 49 cents of order A-1.']);
  await world.person.addRule({ personality: 'writer', tool: 'refund', effect: 'allow', when: 'args.cents < 10' });
  const call = (cents) => world.agent.proposeToolCall({ tool: 'refund', arguments: { cents }, claim: true });
  expect((await call(5)).claimed).toBe(true);
  const item = await world.until((await call(49)).item, 'awaiting_approval');
  expect(reviewLine(item)).toBe('brand-editor: PASS — It refunds 49 cents of order A-1.');
  expect(world.model.requests.map((request) => JSON.stringify(request))).toEqual([
    expect.stringMatching(/what the call would do.*tool:refund.*cents\W+49/s),
  ]);
});
