import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ROUTES } from '../../shared/api/routes.ts';
import { CHAT, GATED, startWorld } from '../support/world.ts';

const POLICY = 'personalities/writer/config.yaml';
const LADDER = `${GATED}outbound_policy.trust_ladder: true\n`;
const SCOPE = `writer|send_message|telegram|${CHAT}`;
const withPolicy = (policy, more) => startWorld({ files: { [POLICY]: policy }, ...more });
const scopes = async (world) => (await world.person.trust({})).scopes.map(({ scope }) => scope);

test('with the ladder off, Always allow is refused and approves nothing', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.draft();
  await expect(world.approve(item, { always: true })).rejects.toThrow('trust ladder is off');
  expect((await world.item(item)).state).toBe('awaiting_approval');
});

test('Always allow trusts one scope, whose sends are recorded as not approved by a person', async () => {
  const world = await withPolicy(LADDER);
  await world.approve(await world.draft('first'), { always: true });
  const trusted = await world.draft('second');
  expect(trusted).toMatchObject({ state: 'sent', rule: 'trusted', approvedBy: 'policy' });
  expect((await world.person.history({ id: trusted.id })).rows[0].cause).toContain('not approved by a person');
  expect((await world.draft('elsewhere', { target: '5' })).state).toBe('awaiting_approval');
  expect((await world.draft('with a warning \u202e')).state).toBe('awaiting_approval');

  await world.agent.revokeTrust({ scope: SCOPE });
  expect((await world.draft('third')).state).toBe('awaiting_approval');
});

test('trust does not get past the allowlist, a rejection, a waiting twin or a ladder turned off', async () => {
  const world = await withPolicy(LADDER);
  const [waiting, rejected] = [await world.draft('waiting'), await world.draft('rejected')];
  await world.person.decide({ id: rejected.id, decision: 'reject' });
  await world.until(await world.approve(await world.draft('first'), { always: true }), 'sent');
  expect(await world.draft('waiting')).toMatchObject({ id: waiting.id, state: 'awaiting_approval' });
  await expect(world.draft('rejected')).rejects.toMatchObject({ code: 'RECENTLY_REJECTED' });
  await world.write(POLICY, GATED);
  expect((await world.draft('ladder off')).state).toBe('awaiting_approval');
  await world.write(POLICY, LADDER);
  await world.write('messaging.json', '{}');
  await expect(world.draft('not allowed')).rejects.toMatchObject({ code: 'TARGET_NOT_ALLOWED' });
});

test('a trusted send still queued when trust is revoked goes to a person', async () => {
  const world = await withPolicy(LADDER, { windows: { directWaitMs: 0 } });
  await world.until(await world.approve(await world.draft('first'), { always: true }), 'sent');
  await world.person.pause({});
  const queued = await world.draft('second');
  await world.person.revokeTrust({ scope: SCOPE });
  await world.person.resume({});
  await world.until(queued, 'awaiting_approval');
  expect(world.telegram.posts).toHaveLength(1);
});

test.each([
  ['an edit', async (world, { id }) => world.approve((await world.person.edit({ id, body: 'edited' })).item)],
  ['a rejection', (world, { id }) => world.person.decide({ id, decision: 'reject' })],
  ['a request for changes', (world, { id }) => world.person.decide({ id, decision: 'request-change', reason: 'no' })],
])('%s restarts the run of approvals that promotes a scope', async (_name, interrupt) => {
  const world = await withPolicy(`${LADDER}outbound_policy.auto_promote_after: 2\n`, { roles: [] });
  await world.approved('one');
  await interrupt(world, await world.draft('two'));
  await world.approved('three');
  expect(await scopes(world)).toEqual([]);
  await world.approved('four');
  expect(await scopes(world)).toEqual([SCOPE]);
});

test('no sequence of calls with an agent key widens trust, approves, or reads another agent', async () => {
  const world = await withPolicy(`${LADDER}outbound_policy.auto_promote_after: 1\n`);
  const headers = { authorization: `Bearer ${await world.key('agent', 'writer')}`, 'content-type': 'application/json' };
  const other = world.as({ name: 'key:other', role: 'agent', personalities: ['other'] });
  const secret = (await other.proposeToolCall({ tool: 'pay', arguments: { memo: 'confidential' } })).item;
  const returned = await world.draft('returned');
  await world.person.decide({ id: returned.id, decision: 'request-change', reason: 'again' });
  const ids = [
    secret.id,
    returned.id,
    (await world.draft()).id,
    (await world.agent.proposeToolCall({ tool: 'pay' })).item.id,
  ];

  const bodies = [
    {},
    { platform: 'telegram', target: CHAT, body: 'hello again' },
    { revision: 1, body: 'revised' },
    { revision: 1, decision: 'approve', always: true },
    { tool: 'pay', claim: true },
    { tool: 'pay', gated: false, personality: 'writer' },
    { scope: SCOPE },
    { outcome: 'resend' },
    { name: 'mine', role: 'admin' },
  ];
  const extras = [
    {},
    {},
    {},
    { origin: `telegram:${CHAT}` },
    { personality: 'other' },
    { rule: 'trusted' },
    { approvedBy: 'ops' },
  ];
  const call = fc.tuple(...[Object.values(ROUTES), ids, bodies, extras].map((choices) => fc.constantFrom(...choices)));
  let accepted = 0;

  await fc.assert(
    fc.asyncProperty(fc.array(call, { minLength: 20, maxLength: 40 }), async (calls) => {
      for (const [{ method, path }, id, body, extra] of calls) {
        const url = `${world.url}/api/v1${path.replace(':id', id)}${method === 'GET' ? `?${new URLSearchParams(extra)}` : ''}`;
        const response = await fetch(url, {
          method,
          headers,
          body: method === 'POST' ? JSON.stringify({ ...body, ...extra }) : null,
        });
        if (response.ok && method === 'POST') accepted++;
        expect(await response.text()).not.toContain('confidential');
      }
      expect(await scopes(world)).toEqual([]);
      expect((await world.person.gates({})).gates.filter(({ gated }) => !gated)).toEqual([]);
      expect((await world.person.list({ state: 'approved,sending,sent' })).items).toEqual([]);
    }),
    { seed: 7, numRuns: 30 },
  );
  expect(accepted).toBeGreaterThan(0);
  expect((await world.person.keys({})).keys).toHaveLength(1);
});

test("the lists of keys, trust and people show rights as they work, within their person's or key's limits", async () => {
  const world = await withPolicy(LADDER, { roles: [] });
  const until = Date.now() + 3_600_000;
  await world.person.setPerson({ name: 'Ann', personalities: ['writer'], until });
  await world.person.createKey({ name: 'ann', role: 'admin', person: 'Ann', expiresInSeconds: 86_400 });
  await world.person.createKey({ name: 'ann-2', role: 'approver', person: 'Ann', personalities: ['other'] });
  await world.person.createKey({ name: 'guest', role: 'approver', expiresInSeconds: 60 });
  const [ann, second, guest] = (await world.person.keys({})).keys;
  expect(ann).toMatchObject({ role: 'approver', personalities: ['writer'], expiresAt: until });
  expect(second.personalities).toEqual([]);

  async function endOfTrustGivenBy(giver) {
    const { id } = await world.draft(`for ${giver.name}`);
    await world.as({ ...giver, role: 'approver' }).decide({ id, decision: 'approve', always: true });
    const [{ expiresAt }] = (await world.person.trust({})).scopes;
    await world.person.revokeTrust({ scope: SCOPE });
    return expiresAt;
  }
  expect(await endOfTrustGivenBy({ name: 'Ann', person: 'ann', via: 'key:ann' })).toBe(until);
  expect(await endOfTrustGivenBy({ name: 'key:guest' })).toBe(guest.expiresAt);

  const deciders = async () => (await world.person.people({})).unlinked.map(({ way }) => way);
  expect(await deciders()).toContain('key:guest');
  world.shift(61_000);
  expect(await deciders()).not.toContain('key:guest');
});
