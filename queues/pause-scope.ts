// A pause on a misspelt name would stop nothing, and say that it had. So what it names must be known to the config or
// to the store.

import { isAllowed, isDomainEntry } from '../shared/config/allowlist.ts';
import type { Config } from '../shared/config/config.ts';
import { didYouMean, nearest } from '../shared/config/spelling.ts';
import { destinationOf } from '../shared/describe.ts';
import { OutboxError } from '../shared/errors.ts';
import type { PauseScope } from '../shared/fleet.ts';
import { LIMITS } from '../shared/limits.ts';
import { withoutName } from '../shared/model/destinations.ts';
import { envelopeOf } from '../shared/model/flat-item.ts';
import { STATES } from '../shared/model/life-cycle.ts';
import { resolveTarget } from './chats.ts';
import type { Filter } from './index-walk.ts';
import { countItems, listItems } from './listing.ts';
import type { Outbox } from './outbox.ts';
import { readTable } from './tables.ts';

async function hasItems({ store }: Outbox, filter: Omit<Filter, 'states'>): Promise<boolean> {
  return (await countItems(store, { ...filter, states: STATES })) > 0;
}

async function recentItems({ store }: Outbox) {
  return (await listItems(store, { states: STATES }, LIMITS.pageItems)).listed.map(({ item }) => envelopeOf(item));
}

function unknown(what: string, name: string, known: string[]): OutboxError {
  return new OutboxError(
    'NOT_FOUND',
    `No ${what} "${name}" is in the config or on any item, so nothing was paused.${didYouMean(nearest(name, known, 4))}`,
  );
}

async function checkBot({ store, config }: Outbox, bot: string): Promise<undefined> {
  const [used, held] = await store.read((redis) =>
    Promise.all([redis.smembers(store.key('bots')), redis.exists(store.key(`holders:${bot}`))]),
  );
  const known = [...config.current().bots.keys(), ...used];
  if (!held && !known.includes(bot)) throw unknown('bot', bot, known);
}

async function checkPersonality(outbox: Outbox, personality: string): Promise<undefined> {
  const { personalities, allowlist, problems } = outbox.config.current();
  const known = [
    ...personalities.keys(),
    ...allowlist.keys(),
    ...problems.flatMap((problem) => problem.personality ?? []),
  ];
  if (known.includes(personality) || (await hasItems(outbox, { personalities: [personality] }))) return;
  throw unknown('personality', personality, [
    ...known,
    ...(await recentItems(outbox)).map((item) => item.personalityId),
  ]);
}

async function checkTarget(outbox: Outbox, target: string): Promise<string | undefined> {
  if (isDomainEntry(target)) {
    throw new OutboxError(
      'INVALID_INPUT',
      'A domain cannot be paused. Pause one address, or the bot that sends there.',
    );
  }
  const config = outbox.config.current();
  const allowed = [...config.allowlist.values()].flat();
  const tools = target.startsWith('tool:') ? await readTable(outbox.store, 'gates') : [];
  const named = [
    ...allowed.filter((entry) => !entry.includes('*')),
    ...tools.map(([gate]) => gate.replace(/^[^|]*\|/, 'tool:')),
  ];
  const resolve = (spelt: string) => resolveTarget(outbox.store, spelt);
  const [meant, ...listed] = await Promise.all([target, ...named].map(resolve));
  if (listed.some((one) => one === meant) || (await hasItems(outbox, { target: meant }))) return;

  const known = [...named, ...(await recentItems(outbox)).map(destinationOf)];
  const [platform = '', ...chat] = target.split(':');
  const wildcard =
    platform !== 'tool' && [...config.allowlist.keys()].some((id) => isAllowed(config, id, platform, chat.join(':')));
  if (!wildcard) throw unknown('target', target, known);
  return `Nothing has gone to ${target} yet: only a wildcard allows it.${didYouMean(nearest(target, known, 4))}`;
}

/** A pause holds a chat, and goes on holding it if its name is later given to another. */
export function withTargetSpeltOut(config: Config, scope: PauseScope): PauseScope {
  if (scope.target === undefined) return scope;
  const target = withoutName(config, scope.target);
  const meant =
    !target.includes(':') &&
    nearest(
      target,
      config.destinations.map(({ name }) => name),
    );
  if (meant) throw new OutboxError('NOT_FOUND', `No destination is named "${target}".${didYouMean(meant)}`);
  return { ...scope, target };
}

/** Throws if the pause would stop nothing. Returns a note if it may not be what was meant. */
export async function checkPauseScope(outbox: Outbox, { personality, bot, target }: PauseScope) {
  if (bot !== undefined) return checkBot(outbox, bot);
  if (personality !== undefined) return checkPersonality(outbox, personality);
  return target === undefined ? undefined : checkTarget(outbox, target);
}
