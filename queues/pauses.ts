import { describeScope } from '../shared/describe.ts';
import { checkAddress } from '../shared/draft.ts';
import { hasCode, OutboxError } from '../shared/errors.ts';
import type { Pause, PauseScope } from '../shared/fleet.ts';
import { STATES, type State } from '../shared/life-cycle.ts';
import { isPlatform } from '../shared/platforms/platform.ts';
import { uncertain } from './connection.ts';
import { present } from './items.ts';
import { allItems } from './listing.ts';
import type { Handler, Request } from './outbox.ts';
import type { Store } from './store.ts';
import { readTable, setEntry } from './tables.ts';
import { targetKey } from './target-key.ts';
import { transition } from './transition.ts';

export async function readPauses(store: Store): Promise<Pause[]> {
  return (await readTable(store, 'pauses')).map(([, json]) => JSON.parse(json));
}

/** The entry that `is_paused` looks for, and what its audit row is about. */
function entryFor({ personality, bot, target }: PauseScope) {
  const named = Object.entries({ personality, bot, target: target && targetKey(target) }).filter(
    ([, value]) => value !== undefined,
  );
  if (named.length > 1)
    throw new OutboxError('INVALID_INPUT', 'Name one of personality, bot and target, or none for everything.');
  const [platform, ...chat] = target?.split(':') ?? [];
  const chatId = chat.join(':');
  if (platform !== undefined && !(chatId && (isPlatform(platform) || platform === 'tool'))) {
    throw new OutboxError('INVALID_INPUT', `A target is <platform>:<chat>, such as telegram:-100123; got "${target}".`);
  }
  if (platform && platform !== 'tool') checkAddress({ platform, target: chatId });
  const about = { personalityId: personality, botKey: bot, platform, chatId };
  return { table: 'pauses' as const, field: named[0]?.join(':') ?? 'all', about };
}

function itemsIn(store: Store, { personality, bot, target }: PauseScope, states: State[]) {
  return allItems(store, { states, personalities: personality === undefined ? undefined : [personality], bot, target });
}

/** A pause on a misspelt name would stop nothing, and say that it had. */
async function refuseIfUnknown({ store, config }: Request, { personality, bot }: PauseScope) {
  const { bots, personalities, allowlist } = config.current();
  if (bot !== undefined && !bots.has(bot)) {
    const [used, held] = await store.read((redis) =>
      Promise.all([redis.sismember(store.key('bots'), bot), redis.exists(store.key(`holders:${bot}`))]),
    );
    if (!used && !held)
      throw new OutboxError('NOT_FOUND', `No bot "${bot}": \`ethos status\` lists them. Nothing was paused.`);
  }
  if (personality !== undefined && !personalities.has(personality) && !allowlist.has(personality)) {
    const used = await store.read((redis) =>
      redis.exists(STATES.map((state) => store.key(`ix:${state}:personality:${personality}`))),
    );
    const broken = config.current().problems.length > 0;
    if (!used && !broken) throw new OutboxError('NOT_FOUND', `No personality "${personality}". Nothing was paused.`);
  }
}

async function revokeApprovals(request: Request, scope: PauseScope): Promise<number> {
  let revoked = 0;
  for await (const items of itemsIn(request.store, scope, ['approved', 'sending', 'unconfirmed'])) {
    const revoking = items.map(({ id }) => transition(request, 'withdraw', { id }));
    for (const outcome of await Promise.allSettled(revoking)) {
      if (outcome.status === 'fulfilled') revoked++;
      else if (!hasCode(outcome.reason, 'CONFLICT')) throw outcome.reason;
    }
  }
  return revoked;
}

/** The pause has been set or lifted by now, so losing Redis must not be answered with "nothing was changed". */
async function afterWriting<Result>(rest: () => Promise<Result>): Promise<Result> {
  try {
    return await rest();
  } catch (error) {
    throw hasCode(error, 'UNAVAILABLE') ? uncertain('Redis was lost part of the way through') : error;
  }
}

/** A paused lane's job has ended, and its marker remains. */
async function wakeLanes(store: Store): Promise<void> {
  let cursor = '0';
  do {
    const [next, entries] = await store.read((redis) =>
      redis.zscan(store.key('owed'), cursor, 'MATCH', 'lane:*', 'COUNT', 500),
    );
    store.jobs.wake(entries.filter((_, index) => index % 2 === 0));
    cursor = next;
  } while (cursor !== '0');
}

export const pause: Handler<'pause'> = async (request, { reason: given, revoke, ...scope }) => {
  const { store, principal } = request;
  const entry = entryFor(scope);
  await refuseIfUnknown(request, scope);
  const reason = given?.trim() || 'no reason given';
  const value = { ...scope, reason, by: principal.name };
  await setEntry(request, {
    ...entry,
    value,
    code: 'outbox.pause',
    cause: `paused ${describeScope(scope)}: ${reason}`,
  });

  return afterWriting(async () => {
    const open = [];
    for await (const items of itemsIn(store, scope, ['sending'])) {
      open.push(...items.filter((item) => item.claim?.attempt).map((item) => present(item, principal)));
      // A claim with no attempt can no longer open one. Ending it now lets its approval be revoked.
      const unopened = items.filter((item) => !item.claim?.attempt);
      const objection = { kind: 'defer', cause: 'paused', retryAfterMs: 0 };
      await Promise.all(unopened.map(({ id, claim }) => store.run('stop', { id, token: claim?.token, objection })));
    }
    const revoked = revoke ? await revokeApprovals(request, scope) : 0;
    return { pauses: await readPauses(store), open, revoked };
  });
};

export const resume: Handler<'resume'> = async (request, scope) => {
  const { store } = request;
  const lifted = await setEntry(request, {
    ...entryFor(scope),
    code: 'outbox.resume',
    cause: `resumed ${describeScope(scope)}`,
  });
  const pauses = await afterWriting(() => readPauses(store));
  if (!lifted && pauses.length > 0) {
    throw new OutboxError(
      'NOT_FOUND',
      `There is no pause on ${describeScope(scope)}. Paused: ${pauses.map(describeScope).join(', ')}.`,
    );
  }
  // Should this fail, the reconciler wakes them a little later.
  await wakeLanes(store).catch(() => {});
  return { pauses };
};
