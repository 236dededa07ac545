import { expect, onTestFinished, test } from 'vitest';
import { startWebhookEndpoint } from '../../infra/stand-ins/webhook-endpoint.ts';
import { visitDueItems } from '../../queues/sweep.ts';
import { DAY } from '../../shared/limits.ts';
import { createClient } from '../../surfaces/client/index.ts';
import { NOT_SENT, REFUSED, SENT, startIdleWorld, TWO_PARTS, UNKNOWN } from '../support/by-hand.ts';
import { bot, CHAT, eventually, GATED, startWorld } from '../support/world.ts';

const SECRET = `whsec_${Buffer.from('twenty-four secret bytes').toString('base64')}`;
const typesOf = (events) => events.map(({ type }) => type.replace('item.', ''));

test('each outcome is one event, in order, and only for those who may see its item', async () => {
  const world = await startIdleWorld();
  const decide = ({ id, revision }, decision) => world.person.decide({ id, revision, decision, reason: 'why' });
  const item = await world.draft('first');
  for (const decision of ['hold', 'request-change']) await decide(item, decision);
  await world.approve((await world.agent.revise({ id: item.id, body: TWO_PARTS })).item);
  for (const outcome of [NOT_SENT, REFUSED]) await world.attempt(item, outcome);
  await world.person.retry({ id: item.id, revision: 2 });
  for (const outcome of [SENT, UNKNOWN]) await world.attempt(item, outcome);
  await world.person.resolve({ id: item.id, outcome: 'delivered' });
  await decide(await world.draft('second'), 'reject');
  await world.agent.cancel({ id: (await world.draft('third')).id });
  await world.draft('fourth');
  world.shift(7 * DAY);
  await visitDueItems(world.store);

  const first = await world.agent.events({ limit: 4 });
  const rest = await world.agent.events({ after: first.nextCursor });
  expect(typesOf([...first.events, ...rest.events]).join(' ')).toBe(
    'held changes_requested approved failed approved unconfirmed sent rejected cancelled expired',
  );
  expect(await world.agent.events({ after: rest.nextCursor })).toEqual({ events: [], nextCursor: rest.nextCursor });
  expect((await world.as({ name: 'key:o', role: 'agent', personalities: ['reviewed'] }).events({})).events).toEqual([]);
});

test("a later run learns what became of its drafts from the client's iterator or a tool", async () => {
  const world = await startWorld();
  const client = createClient({ url: world.url, key: await world.key('agent', 'writer') });
  const { id } = await world.draft('Version 2');
  const following = client.outcomes();
  const next = following.next();
  await world.approve((await world.person.edit({ id, body: 'Version 2.0' })).item);
  const events = [(await next).value, (await following.next()).value];
  await following.return();
  expect(typesOf(events)).toEqual(['approved', 'sent']);
  expect(events[1].data.message).toMatch(/^Message sent to .*\nLink: https:.*\nA person edited it/);
  const { list_outcomes } = await client.tools();
  expect(await list_outcomes.execute({ after: events[0].id })).toMatch(
    new RegExp(`item.sent ${id}.*Cursor: ${events[1].id}$`, 's'),
  );
});

test('a wait ends on a hold, whose reason is in the message with the warnings', async () => {
  const world = await startWorld({ roles: [] });
  const { id } = await world.draft('hidden\u200b');
  const waiting = world.agent.show({ id, wait: 25 });
  await world.person.decide({ id, decision: 'hold', reason: 'ask legal' });
  expect((await waiting).message).toMatch(/NOT sent.*\nOn hold: ask legal\nWarning: /);
});

test('an agent cancels its own draft until it is claimed, and cannot shake off a hold that way', async () => {
  const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };
  const world = await startIdleWorld({ files });
  const [held, queued] = [await world.draft('held'), await world.approved('queued', { target: '5' })];
  const claimed = await world.approve(await world.draft('claimed'), { always: true });
  await world.claim(claimed);
  await world.person.decide({ id: held.id, decision: 'hold', reason: 'legal' });

  await expect(
    world.as({ name: 'key:o', role: 'agent', personalities: ['reviewed'] }).cancel({ id: held.id }),
  ).rejects.toThrow('No outbox item');
  await expect(world.agent.cancel({ id: claimed.id })).rejects.toMatchObject({ code: 'CONFLICT' });
  for (const { id } of [held, queued]) expect((await world.agent.cancel({ id })).item.state).toBe('cancelled');
  expect(await world.claim(queued)).toBeUndefined();
  expect(await world.draft('held')).toMatchObject({ state: 'awaiting_approval' });
});

test('webhooks are signed, retried under one id, never redirected, and a dead endpoint delays no other', async () => {
  const [flaky, dead, others] = await Promise.all([1, 2, 3].map(() => startWebhookEndpoint(SECRET)));
  const entry = (n, { url }) => ({ [`webhooks.${n}.url`]: url, [`webhooks.${n}.secret`]: SECRET });
  const settings = { ...entry(0, flaky), ...entry(1, dead), ...entry(2, others), 'webhooks.2.personality': 'other' };
  settings['webhooks.0.url'] = flaky.url.replace('//', '//agent:p%40ss%@');
  const world = await startWorld({ settings });
  onTestFinished(() => Promise.all([flaky, dead, others].map(({ close }) => close())));
  dead.answerWith(() => 'silence');
  flaky.answerWith(() => 307);
  const item = await world.approved();
  const notices = async () => (await world.person.status({})).hosts.flatMap((host) => host.notices);
  await eventually(async () =>
    expect(await notices()).toMatchObject([{ message: expect.stringMatching(/webhook.*307/) }]),
  );

  flaky.answerWith(() => 204);
  await eventually(() => expect(typesOf(flaky.accepted).sort()).toEqual(['approved', 'sent']));
  expect(new Set(flaky.tried.map(({ path, id }) => path + id))).toEqual(
    new Set(flaky.accepted.map(({ id }) => `/hook${id}`)),
  );
  expect(flaky.accepted[0].data.item.id).toBe(item.id);
  expect(flaky.tried[0].authorization).toBe(`Basic ${btoa('agent:p@ss%')}`);
  expect(others.tried).toEqual([]);

  await dead.close();
  await world.gateway.stop();
  await world.person.decide({ id: (await world.draft('while it was down')).id, decision: 'reject' });
  await world.start(['webhooks']);
  await eventually(() => expect(typesOf(flaky.accepted)).toContain('rejected'));
});

test("a host's origin can name the bot, and gate_own_chat ends the exemption of the turn's chat", async () => {
  const world = await startWorld({
    roles: [],
    settings: bot('telegram.bots.1', 'second', 'writer', { token: '9:other' }),
  });
  const check = (origin) =>
    world
      .as({ name: 'key:h', role: 'host' })
      .propose({ personality: 'writer', to: `telegram:${CHAT}`, body: origin, origin });
  await expect(check('telegram:5')).rejects.toThrow('Ambiguous sender');
  expect((await check('telegram:second:5')).item).toMatchObject({ botKey: 'second', rule: 'gated' });
  // The turn's own chat is sent to at once, which needs a live host.
  await expect(check(`telegram:second:${CHAT}:7`)).rejects.toMatchObject({ code: 'GATEWAY_NOT_ACTIVE' });
  await world.write('personalities/writer/config.yaml', `${GATED}outbound_policy.gate_own_chat: true\n`);
  expect((await check(`telegram:second:${CHAT}`)).item.rule).toBe('gated');
});
