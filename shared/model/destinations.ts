// Where a draft goes: the names of the config, and `to`.
import { isAllowed } from '../config/allowlist.ts';
import type { Config, NamedDestination } from '../config/config.ts';
import { didYouMean, folded, nearest } from '../config/spelling.ts';
import { clip } from '../describe.ts';
import { OutboxError } from '../errors.ts';
import { botsFor, refuseIfBroken } from '../gate/gate.ts';
import { canonicalTarget } from './target.ts';

export interface Addressed {
  platform: string;
  target: string;
  /** Set when the draft gave it by name. */
  name?: string;
}

interface Addressing extends Partial<Addressed> {
  to?: string | string[] | undefined;
  thread?: string | undefined;
  inReplyTo?: string | undefined;
}

/** A place that the config spells out, as opposed to one that only a wildcard allows. */
export interface ListedTarget {
  to: string;
  name?: string | undefined;
  description?: string | undefined;
}

const targetOf = ({ platform, target }: Addressed) => `${platform}:${target}`;

export function destinationNamed({ destinations }: Config, name: string): NamedDestination | undefined {
  return destinations.find((one) => folded(one.name) === folded(name));
}

/** A filter's or a pause's target, with a name replaced by what it stands for. */
export function withoutName(config: Config, target: string): string {
  const named = destinationNamed(config, target);
  return named ? targetOf(named) : target;
}

/** The first name for any of these spellings of one chat. */
export function nameFor({ destinations }: Config, ...spellings: string[]): string | undefined {
  const targets = spellings.map(canonicalTarget);
  return destinations.find((one) => targets.includes(canonicalTarget(targetOf(one))))?.name;
}

const platformsOf = (config: Config, personality: string): string[] =>
  botsFor(config, personality).map(({ platform }) => platform);

/** Where the personality may post, and has a bot to post with: the named places, then the rest of its allowlist. */
export function listedTargets(config: Config, personality: string): ListedTarget[] {
  const named = config.destinations
    .filter(({ platform, target }) => isAllowed(config, personality, platform, target))
    .map((one) => ({ to: targetOf(one), name: one.name, description: one.description }));
  const unnamed = (config.allowlist.get(personality) ?? [])
    .filter((to) => !to.includes('*') && !named.some((one) => one.to === to))
    .map((to) => ({ to }));
  const platforms = platformsOf(config, personality);
  return [...named, ...unnamed].filter(({ to }) => platforms.some((platform) => to.startsWith(`${platform}:`)));
}

/** The wildcards of its allowlist, on the platforms where it has a bot. */
export function patternsFor(config: Config, personality: string): string[] {
  const wildcards = (config.allowlist.get(personality) ?? []).filter((entry) => entry.includes('*'));
  return platformsOf(config, personality).flatMap((platform) =>
    wildcards.flatMap((entry) => (entry === '*' ? `${platform}:*` : entry.startsWith(`${platform}:`) ? entry : [])),
  );
}

/** No refusal tells a personality of a name that it may not use, or of what such a name stands for. */
function resolve(config: Config, personality: string, to: string): Addressed {
  const [, platform, target] = /^(\w+):\s*(.+)$/s.exec(to.trim()) ?? [];
  if (platform && target) return { platform: platform.toLowerCase(), target };
  refuseIfBroken(config, personality);
  const named = destinationNamed(config, to);
  if (named && isAllowed(config, personality, named.platform, named.target))
    return { platform: named.platform, target: named.target, name: named.name };

  const usable = listedTargets(config, personality).flatMap(({ name }) => name ?? []);
  const choices = usable.length > 0 ? ` Its names: ${clip(usable.join(', '), 400)}.` : '';
  if (named) {
    const cause = `The destination "${named.name}" is not in the personality's allowed messaging targets.`;
    throw new OutboxError('TARGET_NOT_ALLOWED', `${cause}${choices}`);
  }
  const cause = `to: "${to}" is not a destination's name, or <platform>:<target> such as telegram:-100123.`;
  throw new OutboxError('INVALID_INPUT', `${cause}${didYouMean(nearest(to, usable)) || choices}`);
}

/** Where a draft goes. A place that is listed twice counts once. */
export function destinationsOf(config: Config, personality: string, addressing: Addressing): Addressed[] {
  const { to, platform, target, thread, inReplyTo } = addressing;
  if (to === undefined) {
    if (platform !== undefined && target !== undefined) return [{ platform, target }];
    const missing = platform === undefined ? 'platform' : 'target';
    throw new OutboxError('INVALID_INPUT', `${missing}: say where it goes, with "to" or with "platform" and "target".`);
  }
  if (platform !== undefined || target !== undefined) {
    throw new OutboxError('INVALID_INPUT', 'Give either "to", or "platform" and "target", and not both.');
  }
  const places = new Map<string, Addressed>();
  for (const place of [to].flat().map((one) => resolve(config, personality, one))) {
    const key = canonicalTarget(targetOf(place));
    if (!places.has(key)) places.set(key, place);
  }
  if (places.size > 1 && (thread || inReplyTo)) {
    throw new OutboxError('INVALID_INPUT', 'A thread or a reply belongs to one chat, so "to" can name only one.');
  }
  return [...places.values()];
}
