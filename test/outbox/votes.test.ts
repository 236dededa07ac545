import { expect, test } from 'vitest';
import { principalOfWay } from '../../queues/access/identity.ts';
import { principalOf, proofOf, removeKey } from '../../queues/access/keys.ts';
import { writePerson } from '../../queues/access/people.ts';
import { votesLine } from '../../shared/describe.ts';
import { DAY, HOUR } from '../../shared/limits.ts';
import { REFUSED, SENT, startIdleWorld, UNKNOWN } from '../support/by-hand.ts';
import { GATED, startWorld, UNGATED } from '../support/world.ts';

const WRITER = 'personalities/writer/config.yaml';
const TWO = `${GATED}outbound_policy.approvals: 2\n`;
const LADDER = `${GATED}outbound_policy.trust_ladder: true\n`;

/** Ann, Bob and Cy Dee, each with a key; Ann is on Telegram too. */
async function withPeople(world) {
  const byKey = async (name, options) =>
    world.as(
      await principalOf(
        world.store,
        proofOf((await world.person.createKey({ name, role: 'approver', ...options })).key),
      ),
    );
  await world.person.setPerson({ name: 'Ann', ways: ['telegram:5002'] });
  for (const name of ['Bob', 'Cy Dee']) await world.person.setPerson({ name });
  return Object.assign(world, {
    ann: await byKey('ann-laptop', { person: 'ann' }),
    annByPhone: world.as(await principalOfWay(world.store, 'telegram:5002')),
    bob: await byKey('bob', { person: 'Bob' }),
    cy: await byKey('cy', { person: 'cy-dee' }),
    unlinked: await byKey('script'),
  });
}

const team = async (policy) => withPeople(await startIdleWorld({ files: { [WRITER]: policy } }));
const approve = async (api, { id, revision }) => (await api.decide({ id, revision, decision: 'approve' })).item;

test('a person counts once however they come in, nobody else counts, and an edit clears the votes', async () => {
  const world = await team(`${TWO}outbound_policy.required_approvers: Cy-Dee\noutbound_policy.trust_ladder: true\n`);
  const item = await world.draft();
  expect(votesLine(item)).toBe('Needs 2 approvals, including cy-dee.');
  await approve(world.ann, item);
  expect(votesLine(await approve(world.annByPhone, item))).toBe('1 vote so far: Ann. Needs 1 more: Cy Dee.');
  for (const api of [world.unlinked, world.person])
    await expect(approve(api, item)).rejects.toThrow('linked to nobody');
  await expect(world.bob.decide({ id: item.id, decision: 'approve', always: true })).rejects.toThrow(
    'nothing can be trusted',
  );
  expect((await approve(world.bob, item)).state).toBe('awaiting_approval');

  const edited = (await world.bob.edit({ id: item.id, body: 'edited' })).item;
  expect(await approve(world.cy, edited)).toMatchObject({ state: 'awaiting_approval', votes: [{ by: 'Cy Dee' }] });
  expect(await world.claim()).toBeUndefined();
  expect(await approve(world.annByPhone, edited)).toMatchObject({ state: 'approved', approvedBy: 'Cy Dee, Ann' });
  expect((await world.person.audit({ category: 'outbox.approve' })).rows).toMatchObject([
    { decidedBy: 'Ann', via: 'telegram:5002' },
  ]);
});

test('a retry, a resend and a missing policy file cannot get round the second approval', async () => {
  const world = await team(TWO);
  const item = await world.draft();
  for (const api of [world.ann, world.bob]) await approve(api, item);
  await world.attempt(item, REFUSED);
  await world.write('personalities/writer', undefined);

  expect((await world.ann.retry({ id: item.id })).item.state).toBe('failed');
  expect((await world.bob.retry({ id: item.id })).item.state).toBe('approved');
  await world.attempt(item, UNKNOWN);
  await world.ann.resolve({ id: item.id, outcome: 'resend' });
  expect(await world.claim()).toBeUndefined();
  await world.cy.resolve({ id: item.id, outcome: 'resend' });
  expect((await world.attempt(item, SENT)).state).toBe('sent');
  expect((await approve(world.ann, await world.draft('another'))).state).toBe('awaiting_approval');
  const { item: deletion } = await world.ann.amend({ id: item.id, delete: true });
  expect((await approve(world.ann, deletion)).state).toBe('awaiting_approval');
});

test("the publishing host's policy counts when the deciding host asks for fewer approvals", async () => {
  const world = await withPeople(await startWorld({ roles: [] }));
  await world.addHost({ files: { [WRITER]: TWO }, roles: ['publisher'] });
  const item = await approve(world.ann, await world.draft());
  await world.until(item, { state: 'awaiting_approval', missingVotes: { count: 2 } });
  expect((await approve(world.ann, item)).state).toBe('awaiting_approval');
  await world.until(await approve(world.bob, item), 'sent');
});

test('removing a person or revoking a key ends its access, and takes back its votes on what is not claimed', async () => {
  const world = await team(GATED);
  const [claimed, queued, scripted] = await Promise.all(
    ['1', '2', '3'].map((target) => world.draft('hello', { target })),
  );
  await Promise.all([
    approve(world.ann, claimed),
    approve(world.annByPhone, queued),
    approve(world.unlinked, scripted),
  ]);
  const attempt = await world.open(claimed);

  expect((await world.person.removePerson({ name: 'ann' })).voided).toMatchObject([
    { id: queued.id, state: 'awaiting_approval', voidReason: 'Ann may no longer approve it' },
  ]);
  await expect(principalOfWay(world.store, 'telegram:5002')).rejects.toMatchObject({ code: 'UNAUTHENTICATED' });
  expect((await world.person.revokeKey({ name: 'script' })).voided).toMatchObject([{ id: scripted.id }]);
  // These two were signed in before, as a request in flight would be.
  for (const api of [world.ann, world.unlinked]) await expect(approve(api, queued)).rejects.toThrow('just ended');
  await world.ledger.settle(attempt, SENT);
  expect((await world.item(claimed)).state).toBe('sent');
  expect((await world.person.keys({})).keys.map(({ name }) => name)).toEqual(['bob', 'cy']);
});

test("an approval does not outlast its person's end date, and the other vote stays", async () => {
  const world = await team(TWO);
  await world.person.setPerson({ name: 'Bob', until: (await world.store.now()) + HOUR });
  const item = await world.draft();
  for (const api of [world.ann, world.bob]) await approve(api, item);
  world.shift(DAY / 2);
  expect(await world.claim()).toBeUndefined();
  expect(await world.item(item)).toMatchObject({ state: 'awaiting_approval', votes: [{ by: 'Ann' }] });
});

test('a policy that nobody could satisfy is an error that says so', async () => {
  const world = await team(`${GATED}outbound_policy.approvals: 4\n`);
  await expect(world.draft()).rejects.toThrow('needs 4 approvals, and only 3');
  await world.write(WRITER, `${GATED}outbound_policy.required_approvers: legal\n`);
  await expect(world.draft()).rejects.toThrow('requires legal');
});

test('a hold for a person is lifted only by them or an admin, and no edit or second hold gets round it', async () => {
  const world = await team(GATED);
  const hold = (api, { id, revision }, owner) => api.decide({ id, revision, decision: 'hold', reason: 'legal', owner });
  const [item, other] = [await world.draft(), await world.draft('other')];
  for (const held of [item, other]) await hold(world.ann, held, 'bob');
  await expect(hold(world.cy, item)).rejects.toThrow('on hold for Bob');
  const edited = (await world.ann.edit({ id: item.id, body: 'edited' })).item;
  await expect(approve(world.ann, edited)).rejects.toThrow('on hold for Bob');
  expect([(await approve(world.bob, edited)).state, (await approve(world.person, other)).state]).toEqual([
    'approved',
    'approved',
  ]);
});

test('everyone who can decide is listed, and a way in belongs to one person', async () => {
  const world = await withPeople(
    await startWorld({ roles: [], settings: { 'channel_filter.telegram.approverUserIds': '5002 5003' } }),
  );
  expect(await world.person.people({})).toMatchObject({
    people: [{ name: 'Ann', ways: ['telegram:5002', 'key:ann-laptop'] }, { name: 'Bob' }, { name: 'Cy Dee' }],
    unlinked: [{ way: 'key:script' }, { way: 'telegram:5003' }],
  });
  await expect(world.person.setPerson({ name: 'Bob', ways: ['telegram:5002'] })).rejects.toThrow("already Ann's");
  await expect(world.person.setPerson({ name: 'Bob', ways: ['telegram:-1005'] })).rejects.toThrow("not a person's id");
  await expect(world.person.setPerson({ name: 'policy' })).rejects.toThrow('name');
});

test('a tool call needs its approvals with the gate on posts off, with no file, and on a stricter host', async () => {
  const world = await team(`${UNGATED}outbound_policy.approvals: 2\n`);
  const call = async (host, tool) => (await host.agent.proposeToolCall({ tool, arguments: {} })).item;
  const [first, second] = [await call(world, 'first'), await call(world, 'second')];
  expect((await approve(world.ann, first)).state).toBe('awaiting_approval');
  await world.write('personalities/writer', undefined);
  expect((await approve(world.ann, second)).state).toBe('awaiting_approval');

  await world.write(WRITER, GATED);
  const strict = await world.addHost({ files: { [WRITER]: TWO }, roles: [] });
  const third = await approve(world.ann, await call(strict, 'third'));
  await expect(strict.agent.claim({ id: third.id })).rejects.toThrow('awaiting_approval');
  await approve(world.bob, third);
  expect((await strict.agent.claim({ id: third.id })).item.state).toBe('sending');
});

test("a laxer host's objection does not erase a stricter host's quorum", async () => {
  const world = await team(GATED);
  const item = await approve(world.ann, await world.draft());
  const object = async (site, quorum) =>
    world.ledger.refuse(await world.claim(), { kind: 'void', cause: 'policy', site, routeVersion: site, quorum });
  await object('strict', { approvals: 2 });
  for (const api of [world.ann, world.bob]) await approve(api, item);
  await object('lax');
  expect((await approve(world.ann, item)).state).toBe('awaiting_approval');
});

test('a vote goes with its chat id, and an approval stands while enough votes remain', async () => {
  const world = await team(`${TWO}outbound_policy.required_approvers: cy-dee\n`);
  const items = [await world.draft('one'), await world.draft('two')];
  const approveBoth = (api) =>
    api.decideSeveral({ decision: 'approve', items: items.map(({ id }) => ({ id, revision: 1 })) });
  for (const api of [world.annByPhone, world.ann, world.bob]) await approveBoth(api);
  expect(await world.claim()).toBeUndefined();
  await approveBoth(world.cy);
  // Otherwise the same phone could vote again, as somebody else.
  const { voided } = await world.person.setPerson({ name: 'Ann', unlink: ['telegram:5002'] });
  expect(voided).toMatchObject(Array(2).fill({ state: 'approved', approvedBy: 'Bob, Cy Dee' }));

  await world.write(WRITER, GATED);
  const early = await approve(world.as({ name: 'telegram:5009', role: 'approver' }), await world.draft('three'));
  await world.person.setPerson({ name: 'Ann', ways: ['telegram:5009'] });
  expect((await world.person.removePerson({ name: 'Ann' })).voided).toMatchObject([
    { id: early.id, state: 'awaiting_approval' },
  ]);
});

test('a key or a person made again does not revive the votes that an interrupted removal left behind', async () => {
  const world = await team(GATED);
  const items = [
    await approve(world.unlinked, await world.draft('one')),
    await approve(world.bob, await world.draft('two')),
  ];
  const request = { ...world.outbox, principal: { name: 'ops', role: 'admin' } };
  world.shift(HOUR);
  await removeKey(request, 'script');
  await writePerson(request, { id: 'bob', cause: 'removed Bob' });
  await world.person.createKey({ name: 'script', role: 'approver' });
  await world.person.setPerson({ name: 'Bob' });
  expect(await world.claim()).toBeUndefined();
  for (const item of items) expect((await world.item(item)).state).toBe('awaiting_approval');
});

test('a vote from before a chat id was linked follows the limits and the end date of its person', async () => {
  const world = await team(GATED);
  const voteAs = async (name) => approve(world.as({ name, role: 'approver' }), await world.draft(name));
  const [limited, ended] = [await voteAs('telegram:5008'), await voteAs('telegram:5009')];
  const { voided } = await world.person.setPerson({
    name: 'Dee',
    ways: ['telegram:5008'],
    personalities: ['reviewed'],
  });
  expect(voided).toMatchObject([{ id: limited.id, state: 'awaiting_approval' }]);

  await world.person.setPerson({ name: 'Eve', ways: ['telegram:5009'], until: (await world.store.now()) + HOUR });
  expect((await world.item(ended)).state).toBe('approved');
  world.shift(2 * HOUR);
  expect(await world.claim()).toBeUndefined();
});

test('removing a person ends the trust that they gave, and leaves what others gave', async () => {
  const files = { [WRITER]: LADDER };
  const world = await withPeople(await startWorld({ roles: ['publisher'], files }));
  const always = async (api, target) =>
    api.decide({ id: (await world.draft('first', { target })).id, revision: 1, decision: 'approve', always: true });
  await always(world.ann, '-1001');
  await always(world.bob, '-1002');
  expect((await world.person.removePerson({ name: 'ann' })).warnings).toEqual([
    expect.stringContaining('writer|send_message|telegram|-1001'),
  ]);
  expect((await world.draft('second', { target: '-1001' })).state).toBe('awaiting_approval');
  await world.until(await world.draft('second', { target: '-1002' }), 'sent');
});

test("trust ends with its giver's key, personalities or end date, and does not come back with them", async () => {
  const world = await team(LADDER);
  const { key } = await world.person.createKey({ name: 'temp', role: 'approver', expiresInSeconds: 3600 });
  const expiring = world.as(await principalOf(world.store, proofOf(key)));
  const givers = [world.ann, world.bob, world.cy, world.unlinked, world.annByPhone, expiring];
  // A post for later needs no live host.
  const sendAt = new Date(Date.now() + DAY).toISOString();
  const draft = (text, nth) => world.draft(text, { target: `-100${nth}`, sendAt });
  const rules = (text) => Promise.all(givers.map(async (_, nth) => (await draft(text, nth)).rule));
  for (const [nth, api] of givers.entries())
    await api.decide({ id: (await draft('first', nth)).id, revision: 1, decision: 'approve', always: true });
  await world.person.setPerson({ name: 'Cy Dee', until: Date.now() + HOUR });
  expect(await rules('second')).toEqual(givers.map(() => 'trusted'));

  const ended = (nth) => expect.arrayContaining([expect.stringContaining(`|-100${nth} is no longer trusted`)]);
  expect((await world.person.revokeKey({ name: 'ann-laptop' })).warnings).toEqual(ended(0));
  expect((await world.person.setPerson({ name: 'Bob', personalities: ['other'] })).warnings).toEqual(ended(1));
  expect((await world.person.revokeKey({ name: 'script' })).warnings).toEqual(ended(3));
  world.shift(2 * HOUR);
  expect((await draft('after the end date', 2)).rule).toBe('gated');
  expect((await world.person.trust({})).scopes).toMatchObject([{ scope: expect.stringContaining('-1004'), by: 'Ann' }]);

  await world.person.setPerson({ name: 'Cy Dee', until: 'never' });
  await world.person.setPerson({ name: 'Bob', personalities: [] });
  expect(await rules('third')).toEqual(['gated', 'gated', 'gated', 'gated', 'trusted', 'gated']);
});

test('any approver can lift a hold once its person is removed or past their end date', async () => {
  const world = await team(GATED);
  const items = [await world.draft('for Bob'), await world.draft('for Cy')];
  for (const [nth, owner] of ['Bob', 'Cy Dee'].entries())
    await world.ann.decide({ id: items[nth].id, decision: 'hold', reason: 'legal', owner });
  await world.person.setPerson({ name: 'Cy Dee', until: Date.now() + HOUR });
  await expect(approve(world.ann, items[1])).rejects.toThrow('on hold for Cy Dee');
  await world.person.removePerson({ name: 'Bob' });
  world.shift(2 * HOUR);
  await world.person.setPerson({ name: 'Bob' });
  for (const item of items) {
    const { hold } = await world.item(item);
    expect([hold.reason, hold.person]).toEqual(['legal', undefined]);
    expect((await approve(world.ann, item)).state).toBe('approved');
  }
});

test('a name that is nearly that of a person is refused, as a hold owner and for another person', async () => {
  const world = await team(`${TWO}outbound_policy.required_approvers: cy-dee\n`);
  const { id } = await world.draft();
  const hold = (owner) => world.ann.decide({ id, decision: 'hold', reason: 'check it', owner });
  for (const owner of ['Cy Dea', 'cy', 'Dee Cy', 'CyDee', '@cy.dee', 'Су Dее'])
    await expect(hold(owner), owner).rejects.toThrow('Did you mean "Cy Dee"?');
  await expect(hold('5002')).rejects.toThrow('Did you mean "Ann"?');
  const { item } = await hold('legal');
  expect(item.hold.owner).toBe('legal');
  expect(votesLine(item)).toBe('Needs 2 approvals, including Cy Dee.');

  await world.person.setPerson({ name: 'Ian' });
  for (const name of ['\u0410nn', 'B0b', 'Cy.Dee', 'CyDee', 'lan', 'Ann\ufe0f', 'Ａｎｎ', 'p\u043elicy'])
    await expect(world.person.setPerson({ name }), name).rejects.toThrow('looks like');
  for (const name of ['Anne', 'Анна', 'ANN']) await world.person.setPerson({ name });
  await world.person.removePerson({ name: 'Ian' });
  expect((await world.person.setPerson({ name: 'lan' })).name).toBe('lan');
});
