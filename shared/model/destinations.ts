import { OutboxError } from '../errors.ts';
import { canonicalTarget } from './target.ts';

export interface Addressed {
  platform: string;
  target: string;
}

interface Addressing extends Partial<Addressed> {
  to?: string | string[] | undefined;
  thread?: string | undefined;
  inReplyTo?: string | undefined;
}

function parseDestination(to: string): Addressed {
  const [, platform, target] = /^(\w+):\s*(.+)$/s.exec(to.trim()) ?? [];
  if (platform && target) return { platform: platform.toLowerCase(), target };
  throw new OutboxError('INVALID_INPUT', `to: "${to}" is not <platform>:<target>, such as telegram:-100123.`);
}

/** Where a draft goes. A place that is listed twice counts once. */
export function destinationsOf({ to, platform, target, thread, inReplyTo }: Addressing): Addressed[] {
  if (to === undefined) {
    if (platform !== undefined && target !== undefined) return [{ platform, target }];
    const missing = platform === undefined ? 'platform' : 'target';
    throw new OutboxError('INVALID_INPUT', `${missing}: say where it goes, with "to" or with "platform" and "target".`);
  }
  if (platform !== undefined || target !== undefined) {
    throw new OutboxError('INVALID_INPUT', 'Give either "to", or "platform" and "target", and not both.');
  }
  const places = new Map<string, Addressed>();
  for (const place of [to].flat().map(parseDestination)) {
    const key = canonicalTarget(`${place.platform}:${place.target}`);
    if (!places.has(key)) places.set(key, place);
  }
  if (places.size > 1 && (thread || inReplyTo)) {
    throw new OutboxError('INVALID_INPUT', 'A thread or a reply belongs to one chat, so "to" can name only one.');
  }
  return [...places.values()];
}
