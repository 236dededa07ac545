import { contentHash, type Envelope } from '../shared/content-hash.ts';
import { destinationOf } from '../shared/describe.ts';

/** The one spelling of `platform:chat` that indexes and pauses go by. `chat_of` in lua/parts/chat.lua is the same rule. */
export function targetKey(target: string): string {
  if (/^(slack|tool):/.test(target)) return target;
  return target.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/^(\w+:)\+/, '$1');
}

/** What a draft is compared by, where that is not its content hash. */
export function repeatKeyOf(envelope: Envelope, text: string): string | undefined {
  const chatId = targetKey(destinationOf(envelope)).slice(envelope.platform.length + 1);
  return chatId === envelope.chatId ? undefined : contentHash({ ...envelope, chatId }, text);
}
