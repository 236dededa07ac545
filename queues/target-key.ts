/** The one spelling of `platform:chat` that indexes and pauses go by. `chat_of` in lua/parts/chat.lua is the same rule. */
export function targetKey(target: string): string {
  if (/^(slack|tool):/.test(target)) return target;
  return target.replace(/[A-Z]/g, (letter) => letter.toLowerCase()).replace(/^(\w+:)\+/, '$1');
}
