import { expect, test, vi } from 'vitest';
import { principalOfWay } from '../../queues/access/identity.ts';
import { principalOf, proofOf } from '../../queues/access/keys.ts';
import { DAY, HOUR } from '../../shared/limits.ts';
import { parseAccessEnd } from '../../shared/time/access-end.ts';
import { checkFleet } from '../../surfaces/cli/doctor/fleet.ts';
import { backUp, ok } from '../archive/files.ts';
import { load } from '../config/state-dir.ts';
import { ask, openEvents, signIn, whoami } from '../http/session-client.ts';
import { eventually, GATED, startWorld } from '../support/world.ts';

const holderOf = (world, key) => principalOf(world.store, proofOf(key));
const keyFor = async (world, person, more) =>
  (await world.person.createKey({ name: person.toLowerCase(), role: 'approver', person, ...more })).key;
const ENDED = { code: 'UNAUTHENTICATED' };

test('`ethos people` adds, lists and removes, and says what follows', async () => {
  const world = await startWorld({
    roles: [],
    settings: { 'channel_filter.telegram.approverUserIds': '5002 5003' },
    files: { 'personalities/writer/config.yaml': `${GATED}outbound_policy.approvals: 2\n` },
  });
  await world.person.setPerson({ name: 'Bob' });
  const flags = [
    '--telegram',
    '5002',
    '--email',
    'Ann@Example.com',
    '--personality',
    'writer,wirter',
    '--until',
    '90d',
  ];
  const added = await ok(world, ['people', 'add', 'Ann Lee', ...flags]);
  expect(added).toMatchObject({
    person: { ways: ['email:ann@example.com', 'telegram:5002'], until: expect.any(Number) },
    warnings: [expect.stringContaining('"wirter" on this host. Did you mean "writer"?')],
  });
  const created = await world.ethos([
    'key',
    'create',
    'k',
    '--role',
    'approver',
    '--person',
    'ann-lee',
    '--expires',
    '90d',
    '--personality',
    'writr',
  ]);
  expect([created.stdout, created.stderr]).toEqual([
    expect.stringMatching(/^ethos_k_\w+\n$/),
    expect.stringContaining('Did you mean "writer"?'),
  ]);
  expect((await world.ethos(['people', 'list'])).stdout).toMatch(
    /Ann Lee .*telegram:5002 key:k\n.*linked to nobody.*telegram:5003/s,
  );

  // The key and its person have no personality in common, which must not read as "all".
  const item = await world.draft();
  expect((await world.as(await holderOf(world, created.stdout.trim())).list({})).items).toEqual([]);
  await world.as(await principalOfWay(world.store, 'telegram:5002')).decide({ id: item.id, decision: 'approve' });
  const { stdout } = await world.ethos(['people', 'remove', 'ann lee']);
  expect(stdout).toMatch(
    new RegExp(`Removed Ann Lee.*1 item lost a vote.*${item.id}.*Nobody could approve for "writer"`, 's'),
  );
  expect(checkFleet(world.outbox.config.current(), await world.person.status({}))).toContainEqual(
    expect.objectContaining({ level: 'error', message: expect.stringContaining('needs 2 approvals, and only 1') }),
  );
});

test('an end date is a length, a day or a time, and never in the past', async () => {
  const endOf = (day) => new Date(2090, 2, day + 1).getTime() - 1;
  expect(
    await Promise.all(['31 mar 2090', '2090-03-05', '2090-03-05T10:00:00+02:00', 'Never'].map(parseAccessEnd)),
  ).toEqual([endOf(31), endOf(5), Date.UTC(2090, 2, 5, 8), 'never']);
  await expect(parseAccessEnd('2020-01-01')).rejects.toThrow('has passed');
  await expect(parseAccessEnd('3/4')).rejects.toThrow('day first or month first');
});

test("a removed person's sign-in, event stream and long poll end, and a key expires and shows its last use", async () => {
  const world = await startWorld({ roles: ['api'], windows: { heartbeatMs: HOUR } });
  for (const name of ['Ann', 'Bob']) await world.person.setPerson({ name });
  const { cookie } = await signIn(world, { key: await keyFor(world, 'Ann') });
  const stream = await openEvents(world, { cookie });
  await eventually(() => expect(stream.count('ready')).toBe(1));
  const item = await world.draft();
  const listen = vi.spyOn(world.store.changes, 'listen');
  const poll = ask(world, 'GET', `/api/v1/approvals/${item.id}?wait=30`, { cookie });
  await eventually(() => expect(listen).toHaveBeenCalledWith(item.id, expect.anything()));
  await world.person.removePerson({ name: 'Ann' });
  await stream.ended;
  await world.approve(item);
  expect((await poll).status).toBe(401);
  await world.person.setPerson({ name: 'Ann' });
  expect([stream.count('signed-out'), (await whoami(world, cookie)).status]).toEqual([1, 401]);

  const key = await keyFor(world, 'Bob', { expiresInSeconds: 3600 });
  const use = () => ask(world, 'GET', '/api/v1/whoami', { authorization: `Bearer ${key}` });
  const usedAt = async () => (await world.person.keys({})).keys[0].usedAt;
  expect(await usedAt()).toBeUndefined();
  await use();
  const first = await usedAt();
  await eventually(() => expect(Date.now()).toBeGreaterThan(first));
  await use();
  expect(await usedAt()).toBe(first);
  world.shift(DAY);
  expect((await use()).json.error.message).toContain('The key expired');
});

test('a change that races with a removal does not bring the person back', async () => {
  const world = await startWorld({ roles: [] });
  await world.person.setPerson({ name: 'Ann', ways: ['telegram:5002'] });
  const { commit } = world.store;
  world.store.commit = async (...args) => {
    world.store.commit = commit;
    await world.person.removePerson({ name: 'Ann' });
    return commit(...args);
  };
  await expect(world.person.setPerson({ name: 'Ann', role: 'admin' })).rejects.toThrow('just changed or removed');
  await expect(principalOfWay(world.store, 'telegram:5002')).rejects.toMatchObject(ENDED);
});

test('people come back from a backup only with --with-access, and a removed one never does', async () => {
  const [old, fresh] = await Promise.all([startWorld({ roles: [] }), startWorld({ roles: [] })]);
  const keys = {};
  for (const [index, name] of ['Ann', 'Bob', 'Cy'].entries()) {
    await old.person.setPerson({ name, ways: [`telegram:${index + 1}`] });
    keys[name] = await keyFor(old, name);
  }
  await old.person.removePerson({ name: 'Cy' });
  const file = await backUp(old);
  await old.person.removePerson({ name: 'Bob' });

  expect((await ok(old, ['outbox', 'import', file, '--with-access'])).superseded).toEqual(['key bob', 'person bob']);
  await expect(holderOf(old, keys.Bob)).rejects.toMatchObject(ENDED);

  expect((await ok(fresh, ['outbox', 'import', file])).withheld).toContain('person ann');
  // Another Bob does not inherit the first one's chat id or key.
  await fresh.person.setPerson({ name: 'Bob' });
  await expect(principalOfWay(fresh.store, 'telegram:1')).rejects.toMatchObject(ENDED);
  await ok(fresh, ['outbox', 'import', file, '--with-access']);
  expect([await holderOf(fresh, keys.Ann), await principalOfWay(fresh.store, 'telegram:1')]).toMatchObject([
    { name: 'Ann' },
    { name: 'Ann' },
  ]);
  for (const way of ['telegram:2', 'telegram:3'])
    await expect(principalOfWay(fresh.store, way)).rejects.toMatchObject(ENDED);
  for (const name of ['Bob', 'Cy']) await expect(holderOf(fresh, keys[name])).rejects.toMatchObject(ENDED);
});

test('a fault in auth.oidc turns single sign-on off with a warning, and stops no post', () => {
  const read = (...lines) =>
    load({ 'config.yaml': lines.map((line) => `auth.oidc.${line}\n`).join(''), 'secrets/oidc': 's3cret\n' });
  const [issuer, id] = ['issuer: https://id.example.com', 'clientId: outbox'];
  const secret = (name) => `clientSecret: \${secrets:${name}}`;
  expect(read(issuer, id, secret('oidc')).oidc).toEqual({
    issuer: 'https://id.example.com',
    clientId: 'outbox',
    clientSecret: 's3cret',
  });
  for (const [config, warning] of [
    [read('issuer: http://127.0.0.1.example.com', id), 'must start with https://'],
    [read(issuer), 'until auth.oidc.clientId is set'],
    [read(issuer, id, secret('absent')), 'missing or empty'],
  ]) {
    expect([config.oidc, config.problems, config.warnings]).toEqual([
      undefined,
      [],
      [expect.stringContaining(warning)],
    ]);
  }
});
