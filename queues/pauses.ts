import { describeScope } from '../shared/describe.ts';
import { checkAddress } from '../shared/draft.ts';
import { hasCode, OutboxError } from '../shared/errors.ts';
import type { Pause, PauseScope } from '../shared/fleet.ts';
import { nameFor } from '../shared/model/destinations.ts';
import { flatten } from '../shared/model/flat-item.ts';
import type { State } from '../shared/model/life-cycle.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { canonicalTarget } from '../shared/model/target.ts';
import { recipientsOf } from '../shared/platforms/address.ts';
import { isPlatform } from '../shared/platforms/platform.ts';
import { actorOf, maySee, type Principal } from '../shared/principal.ts';
import { readLabel, resolveTarget } from './chats.ts';
import { uncertain } from './connection.ts';
import { present } from './items.ts';
import { allItems } from './listing.ts';
import type { Handler, Outbox, Request } from './outbox.ts';
import { checkPauseScope, withTargetSpeltOut } from './pause-scope.ts';
import type { Store } from './store.ts';
import { readTable } from './tables.ts';
import { decideEach } from './transition.ts';

export async function readPauses(store: Store): Promise<Pause[]> {
  return (await readTable(store, 'pauses')).map(([, json]) => JSON.parse(json));
}

export async function readLabelledPauses(outbox: Outbox): Promise<Pause[]> {
  const pauses = await readPauses(outbox.store);
  return Promise.all(pauses.map(async (one) => ({ ...one, ...(await readLabel(outbox, one.target)) })));
}

/** For the audit row, and so for the notice. The title is left out: others write it, and the log is kept for good. */
function namedScope({ config }: Outbox, scope: PauseScope): string {
  return describeScope({ ...scope, destinationName: scope.target && nameFor(config.current(), scope.target) });
}

/** A caller that is limited to some personalities is answered with only their pauses, and any on everything. */
async function pausesFor(request: Request): Promise<Pause[]> {
  const { principal } = request;
  const isTheirs = ({ personality, bot, target }: Pause) =>
    personality ? maySee(principal, personality) : !principal.personalities || !(bot ?? target);
  return (await readLabelledPauses(request)).filter(isTheirs);
}

/** The entry that `is_paused` looks for, and what its audit row is about. */
function entryFor({ personality, bot, target }: PauseScope) {
  const named = Object.entries({ personality, bot, target: target && canonicalTarget(target) }).filter(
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
  return { field: named[0]?.join(':') ?? 'all', about };
}

/** The scope as it was paused, which for a Telegram chat may have been by its @name or by its id. */
async function asPaused(store: Store, scope: PauseScope): Promise<PauseScope> {
  const { target } = scope;
  if (!target?.startsWith('telegram:')) return scope;
  const paused = (await readPauses(store)).flatMap((one) => one.target ?? []);
  if (paused.map(canonicalTarget).includes(canonicalTarget(target))) return scope;
  const [meant, ...chats] = await Promise.all([target, ...paused].map((one) => resolveTarget(store, one)));
  return { ...scope, target: paused.find((_, index) => chats[index] === meant) ?? target };
}

async function* itemsIn(store: Store, { personality, bot, target }: PauseScope, states: State[]) {
  const filter = { states, personalities: personality === undefined ? undefined : [personality], bot };
  if (!target?.startsWith('email:'))
    return yield* allItems(store, { ...filter, target: target && (await resolveTarget(store, target)) });
  // The index knows only a mail's target, and the pause also covers the mails that copy that address.
  const goesThere = (item: StoredItem) =>
    recipientsOf(flatten(item)).some((address) => canonicalTarget(`email:${address}`) === canonicalTarget(target));
  for await (const items of allItems(store, filter)) yield items.filter(goesThere);
}

async function revokeApprovals(request: Request, scope: PauseScope): Promise<number> {
  let revoked = 0;
  for await (const items of itemsIn(request.store, scope, ['approved', 'sending', 'unconfirmed'])) {
    revoked += await decideEach(request, 'withdraw', items);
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

/** The job of a paused lane or review queue has ended, and its marker remains. */
async function wakePausedWork(store: Store): Promise<void> {
  let cursor = '0';
  do {
    const [next, entries] = await store.read((redis) => redis.zscan(store.key('pending'), cursor, 'COUNT', 500));
    store.jobs.wake(entries.filter((entry) => /^(lane|review):/.test(entry)));
    cursor = next;
  } while (cursor !== '0');
}

function requireOwnScope(principal: Principal, { personality }: PauseScope): void {
  if (principal.role === 'admin' || (personality !== undefined && maySee(principal, personality))) return;
  throw new OutboxError(
    'FORBIDDEN',
    'An approver can pause and resume only a personality that they decide for. Name one.',
  );
}

export const pause: Handler<'pause'> = async (request, { reason: given, revoke, ...asked }) => {
  const { store, principal } = request;
  const scope = withTargetSpeltOut(request.config.current(), asked);
  requireOwnScope(principal, scope);
  const entry = entryFor(scope);
  const note = await checkPauseScope(request, scope);
  const reason = given?.trim() || 'no reason given';
  await store.commit('pause', {
    ...entry,
    pause: { ...scope, reason, by: principal.name },
    actor: actorOf(principal),
    cause: `paused ${namedScope(request, scope)}: ${reason}`,
  });

  return afterWriting(async () => {
    const open = [];
    for await (const items of itemsIn(store, scope, ['sending'])) {
      const isOpen = ({ delivery }: StoredItem) => delivery?.claim?.attempt !== undefined;
      open.push(...items.filter(isOpen).map((item) => present(item, principal)));
      // A claim with no attempt can no longer open one. Ending it now lets its approval be revoked.
      const failure = { kind: 'defer', cause: 'paused', retryAfterMs: 0 };
      const unopened = items.filter((item) => !isOpen(item));
      await Promise.all(
        unopened.map(({ id, delivery }) => store.run('stop', { id, token: delivery?.claim?.token, failure })),
      );
    }
    const revoked = revoke ? await revokeApprovals(request, scope) : 0;
    return { pauses: await pausesFor(request), open, revoked, note };
  });
};

export const resume: Handler<'resume'> = async (request, { at, ...asked }) => {
  const { store, config, principal } = request;
  const scope = await asPaused(store, withTargetSpeltOut(config.current(), asked));
  requireOwnScope(principal, scope);
  const { refusal } = await store.commit<{ refusal?: 'missing' | 'newer' | 'admins' }>('pause', {
    ...entryFor(scope),
    at,
    actor: actorOf(principal),
    cause: `resumed ${namedScope(request, scope)}`,
  });
  if (refusal === 'newer') {
    throw new OutboxError(
      'CONFLICT',
      `Someone has paused ${describeScope(scope)} again since you looked. It is still paused.`,
    );
  }
  if (refusal === 'admins')
    throw new OutboxError('FORBIDDEN', `An admin paused ${describeScope(scope)}, so only an admin can lift it.`);
  const pauses = await afterWriting(() => pausesFor(request));
  if (refusal && pauses.length > 0) {
    throw new OutboxError(
      'NOT_FOUND',
      `There is no pause on ${describeScope(scope)}. Paused: ${pauses.map(describeScope).join(', ')}.`,
    );
  }
  // Should this fail, the reconciler wakes them a little later.
  await wakePausedWork(store).catch(() => {});
  return { pauses };
};
