// One chat can be written in several ways, such as @Name and @name. Each platform's facts give the canonical one.
import { FACTS } from '../platforms/facts.ts';
import { isPlatform } from '../platforms/platform.ts';
import type { PostAction } from './stored-item.ts';

/** The one spelling of `platform:chat` that lanes, indexes, pauses, repeats and trust go by. */
export function canonicalTarget(target: string): string {
  const [platform = ''] = target.split(':', 1);
  const canonicalChat = isPlatform(platform) && FACTS[platform].canonicalChat;
  return canonicalChat ? `${platform}:${canonicalChat(target.slice(platform.length + 1))}` : target;
}

/** The same for a trusted scope, `agent|tool|channel|recipient`. */
export function canonicalScope(scope: string): string {
  const [agent, tool, platform, ...chat] = scope.split('|');
  return [agent, tool, canonicalTarget(`${platform}:${chat.join('|')}`).replace(':', '|')].join('|');
}

export function postAction(to: Omit<PostAction, 'kind' | 'canonicalChat'>): PostAction {
  const canonical = FACTS[to.platform].canonicalChat?.(to.chat);
  return { kind: 'post', ...to, canonicalChat: canonical === to.chat ? undefined : canonical };
}
