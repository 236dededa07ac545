// Runs inside a checkout of 0.1.0 (see write-fixture.ts), so every import here is that release's file.
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { proofOf } from '../../queues/access/keys.ts';
import { openSession } from '../../queues/access/sessions.ts';
import { sealAudit } from '../../queues/audit/seal.ts';
import { openLedger } from '../../queues/ledger.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { splitText } from '../../shared/text/split.ts';
import { ethosItem, ethosOutbox } from '../archive/ethos-outbox-db.ts';
import { backUp, linesOf, ok } from '../archive/files.ts';
import { cardsSettled } from '../cards/chats.ts';
import { NOT_SENT, REFUSED, SENT, UNKNOWN } from '../support/by-hand.ts';
import { CHAT, eventually, SLACK_CHANNEL, startWorld } from '../support/world.ts';
import { startSetting } from './setting.ts';

/** Each platform counts these differently, and a link lies across the place where 0.1.0 would cut. */
const awkward = (times) => `${'<a|b c> & 👩‍👩‍👧 e\u0301\r\n"q" \\ '.repeat(times)}the end`;
const LONG = {
  telegram: ['-1001', awkward(190)],
  slack: [SLACK_CHANNEL, awkward(130)],
  discord: ['100000000000000001', awkward(100)],
  whatsapp: ['+15550100123', awkward(160)],
};

const READ = {
  string: (redis, key) => redis.get(key),
  hash: (redis, key) => redis.hgetall(key),
  set: (redis, key) => redis.smembers(key),
  list: (redis, key) => redis.lrange(key, 0, -1),
  zset: (redis, key) => redis.zrange(key, 0, -1, 'WITHSCORES'),
  stream: (redis, key) => redis.xrange(key, '-', '+'),
};

async function* dump(redis, root) {
  for (const key of (await redis.keys(`${root}*`)).sort()) {
    const [type, ttl] = [await redis.type(key), await redis.pttl(key)];
    yield { key: key.slice(root.length), type, ttl: ttl > 0 ? ttl : undefined, value: await READ[type](redis, key) };
  }
}

const write = (name, lines) => writeFileSync(join(process.env.FIXTURE_FOLDER, name), `${lines.join('\n')}\n`);

test('writes the fixture', { timeout: 120_000 }, async () => {
  const { world, chat } = await startSetting();
  const { person, agent, store } = world;
  const never = new AbortController().signal;
  const ledger = openLedger(store, 'old-host', never, never);
  const items = {};
  let chats = 2000;

  /** The name is also the text, and each item has a lane to itself. */
  async function draft(name, { by = 'writer', ...more } = {}) {
    const input = { platform: 'telegram', target: `-${++chats}`, body: name, ...more };
    items[name] = (await world.agentOf(by).propose(input)).item;
    return items[name];
  }
  const approved = async (name, more) => world.approve(await draft(name, more));
  const decide = ({ id, revision }, decision, reason) => person.decide({ id, revision, decision, reason });
  const claim = ({ botKey, chatId }) => ledger.claimNext({ bot: botKey, chat: chatId.replace('+', '') }, 0);
  const open = async (item) => ledger.begin(await claim(item), item.parts);
  async function attempt(item, outcome) {
    await ledger.settle(await open(item), outcome, []);
    return item;
  }
  async function call(name, tool = 'deploy', more = {}) {
    items[name] = (await agent.proposeToolCall({ tool, arguments: { name, to: [] }, runId: 'run-1', ...more })).item;
    return items[name];
  }
  async function claimedCall(name) {
    const { id } = await world.approve(await call(name));
    await agent.claim({ id });
    return id;
  }

  // What takes time comes first: the clock starts two days back.
  world.shift(-2 * 86_400_000);
  await draft('expired', { expiresInSeconds: 60 });
  await claimedCall('call unconfirmed');
  world.shift(2 * 86_400_000 - 660_000);
  await attempt(await approved('redelivery queued'), UNKNOWN);
  world.shift(660_000);
  await store.run('sweep', { limit: 100 });

  const gateway = await world.start(['cards', 'notifier', 'publisher']);
  await ledger.drop({ kind: 'lane', bot: 'tg', subject: items['redelivery queued'].chatId });
  await draft('direct', { by: 'direct' });
  await world.until(items.direct, 'sent');
  await draft('carded', { target: CHAT });
  await decide(await draft('held'), 'hold', 'legal is reading it');
  await draft('asked about');
  await cardsSettled(world);
  const cardOf = (name) =>
    chat.cards().findLast((card) => card.text.includes(`\n${name}\n`) || card.text.endsWith(`\n${name}`));
  const question = await chat.question(cardOf('asked about'), '💬 Request change');
  await eventually(async () =>
    expect(await store.read((redis) => redis.keys(store.key('card-prompt:*')))).toHaveLength(1),
  );
  const cards = { carded: cardOf('carded').message, held: cardOf('held').message, question: question.message };
  await gateway.stop();

  const notes = { note: 'why', uncertainty: 'the date', eventId: 'e-1', dataClass: 'public', expiresInSeconds: 3600 };
  const keyed = { platform: 'telegram', target: '-1002', body: 'card owed', idempotencyKey: 'first', ...notes };
  await draft('card owed', keyed);
  await draft('in review', { by: 'reviewed' });
  const reviewed = await draft('reviewed', { by: 'reviewed' });
  await store.run('review', { id: reviewed.id, revision: 1, verdict: 'fail', reasons: 'too bold' });
  await person.edit({ id: (await draft('edited')).id, revision: 1, body: 'edited by a person' });
  await decide(await draft('sent back'), 'request-change', 'shorter');
  await decide(await draft('rejected', { target: '@Rejected_News' }), 'reject', 'too early');
  await decide((await person.edit({ id: (await draft('edited, rejected')).id, body: 'other' })).item, 'reject');
  await person.revoke({ id: (await approved('revoked')).id });
  const moved = { kind: 'void', cause: 'the route changed', routeVersion: 'other-route', site: 'other-site' };
  await ledger.refuse(await claim(await approved('voided')), moved);
  await ledger.refuse(await claim(await approved('voided, approved')), moved);
  await world.approve(items['voided, approved']);

  await world.approve(await draft('approved', { target: '-1003' }), { idempotencyKey: 'decision' });
  await approved('approved second', { target: '-1003', thread: '7' });
  await approved('not canonical', { target: '@Mixed_Case' });
  await approved('email', { platform: 'email', target: 'Ops@Example.com', subject: 'Größe & more' });
  await attempt(await approved('delayed'), NOT_SENT);
  await claim(await approved('claimed'));
  await open(await approved('calling'));
  await attempt(await approved('sent'), SENT);
  await attempt(await approved('failed'), REFUSED);
  await attempt(await approved('unconfirmed'), UNKNOWN);
  await person.resolve({ id: (await attempt(await approved('resend queued'), UNKNOWN)).id, outcome: 'resend' });
  await person.resolve({ id: (await attempt(await approved('abandoned'), UNKNOWN)).id, outcome: 'abandon' });
  await person.resolve({ id: (await attempt(await approved('it arrived'), UNKNOWN)).id, outcome: 'delivered' });
  await attempt(await approved('withdrawn', { target: '-1004' }), UNKNOWN);
  await person.pause({ target: 'telegram:-1004', revoke: true });
  await open(await approved('withdrawn in flight', { target: '-1005' }));
  await person.pause({ target: 'telegram:-1005', revoke: true });
  await person.resume({ target: 'telegram:-1005' });
  await approved('paused', { target: '@Paused_News' });
  await person.pause({ target: 'telegram:@Paused_News', reason: 'launch moved' });

  const firstParts = {};
  for (const [platform, [target, body]] of Object.entries(LONG)) {
    await attempt(await approved(`partly sent to ${platform}`, { platform, target, body }), SENT);
    firstParts[platform] = splitText(body, FACTS[platform])[0].length;
  }
  const stuck = await approved('partly failed', {
    platform: 'discord',
    target: '100000000000000002',
    body: 'x'.repeat(2001),
  });
  await attempt(await attempt(stuck, SENT), REFUSED);

  await world.approve(await draft('trusted', { by: 'climber', target: '@Trusted_News' }), { always: true });
  await approved('streak', { by: 'climber', target: '@Streak_News' });

  await call('call waiting');
  await world.approve(await call('call approved'));
  await decide(await call('call rejected'), 'reject', 'no');
  await claimedCall('call running');
  await agent.result({ id: await claimedCall('call done') });
  await agent.result({ id: await claimedCall('call errored'), error: 'exit 1' });
  await person.setGate({ personality: 'writer', tool: 'search', gated: false });
  await call('call ungated', 'search', { claim: true });

  await sealAudit(store);
  const other = await startWorld({ roles: [] });
  items.restored = await other.approved('restored', { target: '-1006' });
  items['restored in doubt'] = await other.approved('restored in doubt', { target: '-1007' });
  await other.store.run('claim', { bot: 'tg', chat: '-1007', token: randomUUID(), botGapMs: 0 });
  await ok(world, ['outbox', 'import', await backUp(other)]);
  const fromEthos = [
    ethosItem(1, 'awaiting_approval'),
    ethosItem(2, 'sent', { sentAt: 1735689600500, obligationId: 'o-1' }),
  ];
  [items['from Ethos'], items['sent by Ethos']] = fromEthos.map(({ item }) => item);
  await ok(world, ['outbox', 'import', ethosOutbox(world, fromEthos)]);
  const key = await world.key('approver');
  const session = await openSession(store, { proof: proofOf(key) });

  const answers = [];
  for (const [name, { id }] of Object.entries(items)) {
    const [{ item, attempts }, { revisions, rows }] = [await person.show({ id }), await person.history({ id })];
    // The texts are in store.jsonl.
    answers.push({
      name,
      item,
      attempts,
      revisions: revisions.map(({ text, ...rest }) => rest),
      rows: rows.map(({ id }) => id),
    });
  }
  const tables = {
    keys: await person.keys({}),
    trust: await person.trust({}),
    gates: await person.gates({}),
    pauses: (await person.status({})).pauses,
    audit: (await person.audit({ limit: 5 })).rows,
  };
  write('backup.jsonl', linesOf(await backUp(world)));
  const keys = [];
  await store.read(async (redis) => {
    for await (const entry of dump(redis, store.key(''))) keys.push(JSON.stringify(entry));
  });
  write('store.jsonl', keys);
  const facts = { at: await store.now(), key, session, keyed, firstParts, cards, tables };
  write(
    'answers.jsonl',
    [facts, ...answers].map((line) => JSON.stringify(line)),
  );
});
