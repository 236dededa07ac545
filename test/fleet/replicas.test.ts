import { expect, onTestFinished, test } from 'vitest';
import { readItem } from '../../queues/items.ts';
import { openLedger } from '../../queues/ledger.ts';
import { httpApi } from '../../surfaces/client/http-api.ts';
import { openOutbox } from '../../surfaces/gateway/open-outbox.ts';
import { scratchServer } from '../infra/scratch.ts';
import { CHAT, eventually, startWorld } from '../support/world.ts';
import { textsOn } from './held-call.ts';
import { command } from './sentinel-group.ts';
import { until } from './until.ts';

const LANE = { bot: 'tg', chat: CHAT };
const SENT = { kind: 'sent', receipt: { messageId: '1' } };
const NOT_SENT = { kind: 'not_sent', cause: 'no call was made' };

async function startReplicatedWorld(roles) {
  const [primary, replica] = await Promise.all([scratchServer(['--repl-diskless-sync-delay', '0']), scratchServer()]);
  const attach = async () => {
    await command(replica, 'REPLICAOF', '127.0.0.1', primary.port);
    await until('the replica', async () => /state=online.*lag=0/.test(await command(primary, 'INFO', 'replication')));
  };
  await attach();
  const world = await startWorld({ redisUrl: primary.url, env: { REDIS_REPLICAS: '1' }, roles });
  const draft = await eventually(() => world.draft());
  await eventually(() => world.approve(draft, { idempotencyKey: 'approval' }));

  async function promote() {
    await command(replica, 'REPLICAOF', 'NO', 'ONE');
    const outbox = await openOutbox({ ...world.env, REDIS_URL: replica.url, REDIS_REPLICAS: '0' });
    onTestFinished(outbox.close);
    return ledgerOn(outbox);
  }
  return { world, draft, attach, promote };
}

function ledgerOn({ store }) {
  const never = new AbortController().signal;
  const stateOf = async ({ id }) => (await readItem(store, id)).state;
  return { ...openLedger(store, 'host', never, never), stateOf };
}

test('without its replica a write is answered 503 "may have applied", and no platform call is made', async () => {
  const { world, draft, attach, promote } = await startReplicatedWorld(['api']);
  const key = await eventually(() => world.key('agent', 'writer'));
  await promote();

  const proposal = { platform: 'telegram', target: CHAT, body: 'doubtful', idempotencyKey: 'k' };
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  // The repeat finds its key and writes nothing, which must not pass for a replicated write.
  for (const _try of [1, 2]) {
    const reply = await fetch(`${world.url}/api/v1/messages`, {
      method: 'POST',
      headers,
      body: JSON.stringify(proposal),
    });
    expect(reply.status).toBe(503);
    expect((await reply.json()).error.message).toContain('may have applied');
  }

  await world.start(['publisher', 'reconciler']);
  await world.until(draft, { delayReason: expect.stringContaining('too few replicas') });
  expect(world.telegram.requests.filter(({ posting }) => posting)).toEqual([]);

  await attach();
  await world.until(draft, 'sent');
  await eventually(() => httpApi({ url: world.url, key }).propose(proposal));
  expect(textsOn(world.telegram)).toEqual(['hello']);
  expect((await world.person.list({})).items).toHaveLength(1);
}, 60_000);

test("an attempt that a failover forgot cannot settle another host's attempt of the same number", async () => {
  const { world, draft, promote } = await startReplicatedWorld([]);
  const [old, promoted] = [ledgerOn(world), await promote()];
  const forgotten = await old.begin(await old.claimNext(LANE, 0), 1);
  const live = await promoted.begin(await promoted.claimNext(LANE, 0), 1);
  expect([forgotten.veto, live.veto, live.number]).toEqual([expect.any(String), undefined, forgotten.number]);

  await promoted.settle(forgotten, NOT_SENT);
  await promoted.settle(live, SENT);
  expect(await promoted.stateOf(draft)).toBe('sent');
});

test('a claim whose attempt a failover forgot is released, and does not block its chat', async () => {
  const { world, draft, promote } = await startReplicatedWorld([]);
  const old = ledgerOn(world);
  const claim = await old.claimNext(LANE, 0);
  await eventually(() => world.draft('replicates the claim'));
  const promoted = await promote();

  await promoted.settle(await old.begin(claim, 1), NOT_SENT);
  expect(await promoted.stateOf(draft)).toBe('approved');
});

test('a second run of `begin` during a pause leaves the outcome to the call in flight', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.approved();
  const ledger = ledgerOn(world);
  const claim = await ledger.claimNext(LANE, 0);
  const attempt = await ledger.begin(claim);
  await world.person.pause({});

  expect((await ledger.begin(claim)).veto).toBeDefined();
  await ledger.settle(attempt, SENT);
  expect(await ledger.stateOf(item)).toBe('sent');
});
