import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOUR, MINUTE } from '../../shared/limits.ts';
import { labelFor, offeredActions } from '../../shared/model/actions.ts';
import { parseJson } from '../../shared/text/exact-json.ts';
import { argumentLines } from '../../surfaces/cli/draft-view.ts';
import { GATED, startWorld } from '../support/world.ts';

const LADDER = `${GATED}outbound_policy.trust_ladder: true\n`;

async function start(policy = GATED) {
  const world = await startWorld({ roles: [], files: { 'personalities/writer/config.yaml': policy } });
  const call = (args, more) => world.agent.proposeToolCall({ tool: 'pay', arguments: args, claim: true, ...more });
  return Object.assign(world, {
    call,
    rule: async (effect, when, more) =>
      (await world.person.addRule({ personality: 'writer', tool: 'pay', effect, when, ...more })).rule,
    async fate(args, more) {
      const { claimed, item } = await call(args, more);
      return claimed ? 'runs' : { rejected: 'denied', awaiting_approval: 'asks' }[item.state];
    },
    causes: async ({ id }) => (await world.person.history({ id })).rows.map(({ cause }) => cause).join('\n'),
  });
}

test('deny wins, a failing rule asks, and the audit row names the rule that decided', async () => {
  const { rule, call, fate, causes, person } = await start();
  const allow = await rule('allow', 'args.cents <= 5000');
  const deny = await rule('deny', 'args.to == "mallory"');

  const allowed = await call({ to: 'ann', cents: 5000 });
  expect(allowed).toMatchObject({ claimed: true, item: { approvedBy: 'policy', ruleId: allow.id } });
  expect(await causes(allowed.item)).toContain(allow.id);
  const denied = await call({ to: 'mallory', cents: 1 });
  expect(denied).toMatchObject({ claimed: false, message: expect.stringMatching(/NOT run.*denied by the rule/) });
  expect(await causes(denied.item)).toContain(deny.id);

  for (const args of [{ to: 'ann', cents: 5001 }, { to: 'ann', cents: '1' }, { to: 'ann' }, { cents: 1 }, null])
    expect(await fate(args), JSON.stringify(args)).toBe('asks');
  expect(await fate({ to: 'ann', cents: 1 }, { tool: 'other' })).toBe('asks');

  await person.setGate({ personality: 'writer', tool: 'pay', gated: false });
  expect([await fate({ to: 'mallory' }), await fate({ cents: 2 }), await fate({ to: 'ann', n: 1 })]).toEqual([
    'denied',
    'asks',
    'runs',
  ]);
  await person.removeRule({ rule: deny.id });
  expect(await fate({ to: 'mallory' })).toBe('runs');
});

test('a rule sees the exact value of a number, or gives no answer', async () => {
  const { rule, fate } = await start();
  await rule('allow', 'args.id == 9007199254740993');
  await rule('allow', 'args.price <= 100');
  await rule('allow', 'args.other != 100');
  const cases = {
    '{"id":9007199254740993}': 'runs',
    '{"id":9007199254740992}': 'asks',
    '{"price":99.50}': 'runs',
    '{"price":100.00,"constructor":1}': 'runs',
    '{"price":100.000000000000000001}': 'asks',
    '{"other":100.000000000000000001}': 'asks',
    '{"price":-1e400}': 'asks',
  };
  for (const [json, expected] of Object.entries(cases)) expect(await fate(parseJson(json)), json).toBe(expected);
});

test('a condition that would run for hours is cut off and asks, and simple rules still decide', async () => {
  const { rule, fate } = await start();
  await rule('deny', 'has(args.text) && args.text.matches("^(a+)+$")');
  await rule('deny', 'has(args.list) && args.list.exists(a, args.list.exists(b, args.list.exists(c, a + b + c < 0)))');
  await rule('deny', 'has(args.stop)');
  await rule('allow', 'true');
  const text = `${'a'.repeat(60)}!`;
  expect(await fate({ text })).toBe('asks');
  expect(await fate({ list: Array(20_000).fill(1) })).toBe('asks');
  expect(await fate({ text, stop: 1 })).toBe('denied');
  expect([await fate({ list: [-1] }), await fate({ list: [1] })]).toEqual(['denied', 'runs']);
});

test('a rule that another host adds or removes, or that expires, counts at the claim', async () => {
  const world = await start();
  const { person: elsewhere } = await world.addHost({ roles: [] });
  const add = async (effect, when, more) =>
    (await elsewhere.addRule({ personality: 'writer', tool: 'pay', effect, when, ...more })).rule;
  const unclaimed = async (args) => (await world.call(args, { claim: false })).item;
  const claim = ({ id }) => world.agent.claim({ id });

  const approved = await world.approve(await unclaimed({ n: 1 }));
  const waiting = await unclaimed({ n: 1, again: true });
  await add('deny', 'args.n == 1');
  await expect(claim(approved)).rejects.toThrow('denied by the rule');
  expect((await world.call({ n: 1, again: true })).item).toMatchObject({ id: waiting.id, state: 'rejected' });

  const rule = await add('allow', 'args.n == 2');
  const allowed = await unclaimed({ n: 2 });
  expect(allowed.state).toBe('approved');
  await elsewhere.removeRule({ rule: rule.id });
  await expect(claim(allowed)).rejects.toThrow('awaiting_approval');

  await add('allow', 'args.n >= 2', { expiresInSeconds: 60 });
  expect(await world.call({ n: 2 })).toMatchObject({ claimed: true, item: { id: allowed.id } });
  const late = await unclaimed({ n: 3 });
  world.shift(MINUTE);
  await expect(claim(late)).rejects.toThrow('awaiting_approval');
  expect((await elsewhere.rules({})).rules).toMatchObject([{ effect: 'deny' }]);
});

test('the command shows what a rule matches, refuses a bad one, and a backup restores an allow rule only with access', async () => {
  const world = await start();
  for (const args of [{ cents: 1 }, { cents: 900 }, {}]) await world.call(args);
  const add = (...flags) => world.ethos(['gate', 'rule', 'add', 'writer', 'pay', ...flags]);
  const { stdout } = await add('--allow', 'args.cents < 5', '--expires', '7d');
  expect(stdout).toMatch(
    /no answer \(No such key: cents\).*no match.*matches +\{"cents":1\}.*1 of the last 3.*Added rule_/s,
  );
  for (const when of ['args.cents <', 'cents < 5', '1 + 1'])
    await expect(world.rule('deny', when)).rejects.toThrow(/^when: .*Write CEL/);
  for (const when of ['args.to.matches("*@example.com")', 'args.to.all(a, !a.matches("(?i)ann"))'])
    await expect(world.rule('deny', when)).rejects.toThrow(/^when: Invalid regular expression/);
  await world.rule('deny', 'args.cents > 100');

  const file = join(world.stateDir, 'backup.jsonl');
  await world.ethos(['outbox', 'export', file]);
  const copy = await start();
  const effects = async () => (await copy.person.rules({})).rules.map(({ effect }) => effect);
  await copy.fate({ cents: 102 });
  await copy.ethos(['outbox', 'import', file]);
  expect([await effects(), await copy.fate({ cents: 101 })]).toEqual([['deny'], 'denied']);
  await copy.ethos(['outbox', 'import', file, '--with-access']);
  expect(await effects()).toEqual(['allow', 'deny']);
});

test('a lock or a rule on a misspelt personality or tool warns, and one on a new tool does not', async () => {
  const world = await start();
  const gate = async (...args) => (await world.ethos(['gate', ...args])).stdout;
  expect(await gate('unlock', 'writer', 'lookup_order')).not.toContain('Warning');
  expect(await gate('lock', 'writer', 'lookup_ordr')).toMatch(/Warning: .*Did you mean "lookup_order"/);
  expect(await gate('lock', 'writr', 'lookup_order')).toMatch(/Warning: .*Did you mean "writer"/);
  expect(await gate('rule', 'add', 'writer', 'Lookup_order', '--deny', 'true')).toMatch(/Did you mean "lookup_order"/);
  expect(await gate('lock', 'writer', 'lookup_order')).not.toContain('Warning');
});

test('Always allow covers exactly the recipients of the call, and else lasts an hour', async () => {
  const world = await start(LADDER);
  const { call, fate, person } = world;
  const { item } = await call({ to: 'ann', text: 'one' });
  expect(labelFor('always', item)).toBe('Always allow');
  await world.approve(item, { always: true });
  expect(await fate({ to: 'ann', text: 'two' })).toBe('runs');
  for (const args of [
    { to: 'bob' },
    { to: 'ann', bcc: ['eve'] },
    { to: 'ann', options: { CC: 'eve' } },
    { text: 'x' },
    { to: '*' },
  ])
    expect(await fate(args), JSON.stringify(args)).toBe('asks');
  const deny = await world.rule('deny', 'args.secret');
  expect([await fate({ to: 'ann', secret: true }), await fate({ to: 'ann' })]).toEqual(['denied', 'asks']);
  await person.removeRule({ rule: deny.id });

  const bare = (await call({ cents: 1 })).item;
  expect(labelFor('always', bare)).toBe('Allow for an hour');
  await world.approve(bare, { always: true });
  expect([await fate({ cents: 2 }), await fate({ cents: 2, to: 'eve' })]).toEqual(['runs', 'asks']);
  world.shift(HOUR);
  expect([await fate({ cents: 3 }), await fate({ to: 'ann', text: 'three' })]).toEqual(['asks', 'runs']);

  const { scopes } = await world.agent.trust({});
  expect(scopes.map(({ scope }) => scope)).toEqual(['writer|pay|tool|to="ann"']);
  const unclaimed = (await call({ to: 'ann', text: 'four' }, { claim: false })).item;
  await world.agent.revokeTrust({ scope: scopes[0].scope });
  await expect(world.agent.claim({ id: unclaimed.id })).rejects.toThrow('awaiting_approval');
});

test('where several people must approve, no call is trusted', async () => {
  const world = await start(LADDER);
  await world.approve((await world.call({ to: 'ann' })).item, { always: true });
  for (const name of ['Ann', 'Bob']) await world.person.setPerson({ name });
  await world.write('personalities/writer/config.yaml', `${GATED}outbound_policy.approvals: 2\n`);
  const { item, claimed } = await world.call({ to: 'ann', n: 2 });
  expect([claimed, offeredActions(item, (await world.person.trust({})).ladders).includes('always')]).toEqual([
    false,
    false,
  ]);
  await expect(world.approve(item, { always: true })).rejects.toThrow('Several people');
});

test('after an edit only the new arguments can run, and a caller that would run its own is told them', async () => {
  const world = await start();
  const { call, person, agent } = world;
  const [old, edited] = [{ cents: 5000 }, parseJson('{"cents":2.50}')];
  const { id } = await world.approve((await call(old, { idempotencyKey: 'k' })).item);
  for (const edit of [{ body: '{“cents”: 1}' }, { arguments: [1] }, { arguments: {}, sendAt: null }, {}])
    await expect(person.edit({ id, ...edit })).rejects.toMatchObject({ code: 'INVALID_INPUT' });
  const { item } = await person.edit({ id, revision: 1, arguments: edited });
  await expect(agent.claim({ id, acceptEdits: true })).rejects.toThrow('awaiting_approval');
  await expect(agent.claim({ id })).rejects.toThrow(/NOT run.*They are now: \{"cents":2\.50\}$/s);

  await person.setGate({ personality: 'writer', tool: 'pay', gated: false });
  await world.approve(item);
  for (const more of [{}, { idempotencyKey: 'k' }])
    expect(await call(old, more)).toMatchObject({
      claimed: false,
      item: { id, state: 'approved', arguments: edited },
      message: expect.stringMatching(/NOT run.*exactly these: \{"cents":2\.50\}$/s),
    });
  for (const more of [{}, { acceptEdits: false }, { claimToken: 'a-token-of-sixteen-or-more' }])
    await expect(agent.claim({ id, ...more })).rejects.toMatchObject({
      code: 'CONFLICT',
      message: expect.stringMatching(/acceptEdits.*NOT run.*exactly these: \{"cents":2\.50\}$/s),
    });
  expect(await agent.claim({ id, acceptEdits: true })).toMatchObject({
    arguments: edited,
    message: expect.stringContaining('edited the arguments'),
  });
  await agent.result({ id });
  await person.setGate({ personality: 'writer', tool: 'pay', gated: true });
  expect(await world.fate(old)).toBe('asks');
});

test('a terminal shows each argument on one line of its own', () => {
  const args = parseJson('{"body":"hi\\nto  eve","n":[2.50,"7",{}],"to":"ann"}');
  expect(argumentLines(args)).toEqual([
    '│ body  hi↵to  eve',
    '│ n[0]  2.50',
    '│ n[1]  "7"',
    '│ n[2]  {}',
    '│ to    ann',
  ]);
});

test('many recipients under one huge name make a short scope', async () => {
  const { call } = await start();
  const { item } = await call({ ['k'.repeat(120_000)]: Array(12_000).fill({ to: 1 }) });
  expect(item.recipient.length).toBeLessThan(300);
});
