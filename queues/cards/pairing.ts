// A pairing code waits in the store, because the message that holds it may reach any process that listens to the bot.
import { randomBytes } from 'node:crypto';
import type { Store } from '../store.ts';

/** Phones capitalise a first letter, and a link may put a command before the code. */
const CODE = /\bpair-[0-9a-f]{10}\b/i;

const keysOf = (store: Store, platform: string, code: string) => {
  const open = store.key(`pairing:${platform}:${code.toLowerCase()}`);
  return { open, sender: `${open}:sender` };
};

export async function openPairing(store: Store, platform: string, ms: number): Promise<string> {
  const code = `pair-${randomBytes(5).toString('hex')}`;
  await store.read((redis) => redis.set(keysOf(store, platform, code).open, 1, 'PX', ms));
  return code;
}

/** True if the text holds an open code, and this user is the first to send it. */
export async function answerPairing(store: Store, platform: string, text: string, user: string): Promise<boolean> {
  const code = CODE.exec(text)?.[0];
  if (!code) return false;
  const { open, sender } = keysOf(store, platform, code);
  const leftMs = await store.read((redis) => redis.pttl(open));
  return leftMs > 0 && (await store.read((redis) => redis.set(sender, user, 'PX', leftMs, 'NX'))) === 'OK';
}

export function pairedUser(store: Store, platform: string, code: string): Promise<string | null> {
  return store.read((redis) => redis.get(keysOf(store, platform, code).sender));
}

/** Where a bot waits for one user to show it a chat. The value is empty until they do. */
interface ChatSearch {
  bot: string;
  user: string;
}

export interface Chat {
  id: string;
  title: string;
}

const searchKey = (store: Store, { bot, user }: ChatSearch) => store.key(`pairing-chat:${bot}:${user}`);

export async function openChatSearch(store: Store, search: ChatSearch, ms: number): Promise<void> {
  await store.read((redis) => redis.set(searchKey(store, search), '', 'PX', ms));
}

/** Does nothing unless that search is open. */
export async function answerChatSearch(store: Store, search: ChatSearch, chat: Chat): Promise<void> {
  await store.read((redis) => redis.set(searchKey(store, search), JSON.stringify(chat), 'KEEPTTL', 'XX'));
}

export async function foundChat(store: Store, search: ChatSearch): Promise<Chat | null> {
  return JSON.parse((await store.read((redis) => redis.get(searchKey(store, search)))) || 'null');
}
