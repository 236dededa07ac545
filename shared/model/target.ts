// One chat can be written in several ways, such as @Name and @name. Each platform's facts give the canonical one.
import { FACTS } from '../platforms/facts.ts';
import { isPlatform } from '../platforms/platform.ts';
import type { Action, PostAction } from './stored-item.ts';

/** The one spelling of `platform:chat` that lanes, indexes, pauses, repeats and trust go by. */
export function canonicalTarget(target: string): string {
  const [platform = ''] = target.split(':', 1);
  const canonicalChat = isPlatform(platform) && FACTS[platform].canonicalChat;
  return canonicalChat ? `${platform}:${canonicalChat(target.slice(platform.length + 1))}` : target;
}

/** A Telegram @name. It stands for whichever chat has it, which only Telegram can say. */
export function isAlias(target: string): boolean {
  return target.startsWith('telegram:@');
}

/** The one spelling of a trusted scope, `agent|tool|channel|recipient`. */
export function canonicalScope(scope: string): string {
  const [agent, tool, platform, ...chat] = scope.split('|');
  return [agent, tool, canonicalTarget(`${platform}:${chat.join('|')}`).replace(':', '|')].join('|');
}

/** The target that the item is stored under. */
export function storedTarget(action: Action): string {
  return action.kind === 'tool' ? `tool:${action.tool}` : `${action.platform}:${action.canonicalChat ?? action.chat}`;
}

/** `target` is the chat behind an @name, where that is known. */
export function postAction(
  to: Omit<PostAction, 'kind' | 'canonicalChat'>,
  target = `${to.platform}:${to.chat}`,
): PostAction {
  const canonical = canonicalTarget(target).slice(to.platform.length + 1);
  return { kind: 'post', ...to, canonicalChat: canonical === to.chat ? undefined : canonical };
}
