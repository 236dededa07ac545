// What the platforms have said about chats: each one's title, and the id behind a Telegram @name.

import { destinationOf } from '../shared/describe.ts';
import type { TargetLabel } from '../shared/fleet.ts';
import { DAY } from '../shared/limits.ts';
import { nameFor, withoutName } from '../shared/model/destinations.ts';
import type { Item } from '../shared/model/item.ts';
import { canonicalTarget, isAlias } from '../shared/model/target.ts';
import type { Outbox } from './outbox.ts';
import type { Store } from './store.ts';

const KEEP_TITLE_MS = 400 * DAY;

/** The target that the store goes by: for an @name, the chat that last had it. Only an @name costs a read. */
export async function resolveTarget(store: Store, spelt: string): Promise<string> {
  const target = canonicalTarget(spelt);
  if (!isAlias(target)) return target;
  return (await store.read((redis) => redis.hget(store.key('aliases'), target))) ?? target;
}

/** What a list selects by, for a destination's name, a `platform:chat`, or a chat alone. */
export async function targetFilter(
  { store, config }: Outbox,
  asked: string | undefined,
): Promise<{ target?: string; chat?: string }> {
  if (!asked) return {};
  const target = withoutName(config.current(), asked).replace(/^@/, 'telegram:@');
  return target.includes(':') ? { target: await resolveTarget(store, target) } : { chat: target };
}

/** The same for audit rows, which name a chat as its draft spelt it: the chat, and each @name that it has had. */
export async function spellingsOf(outbox: Outbox, asked: string | undefined): Promise<string[]> {
  const { chat, target = chat } = await targetFilter(outbox, asked);
  if (!target) return [];
  const key = outbox.store.key(`aliases-of:${chat ? `telegram:${chat}` : target}`);
  return [target, ...(await outbox.store.read((redis) => redis.smembers(key)))];
}

export async function readTitles(store: Store, targets: string[]): Promise<(string | undefined)[]> {
  if (targets.length === 0) return [];
  const titles = await store.read((redis) => redis.mget(targets.map((target) => store.key(`chat-title:${target}`))));
  return titles.map((title) => title ?? undefined);
}

/** The name and title of a `platform:chat`, where it has them. */
export async function readLabel({ store, config }: Outbox, target: string | undefined): Promise<TargetLabel> {
  if (target === undefined) return {};
  const chat = await resolveTarget(store, target);
  const [title] = await readTitles(store, [chat]);
  const destinationName = nameFor(config.current(), target, chat);
  return { ...(destinationName && { destinationName }), ...(title && { title }) };
}

/** Sets each item's `title`, where one is known. */
export async function addTitles(store: Store, items: (Item | undefined)[]): Promise<void> {
  const posts = items.filter((item) => item !== undefined).filter(({ platform }) => platform !== 'tool');
  const targetOf = ({ platform, chatId, resolvedChatId }: Item) =>
    canonicalTarget(destinationOf({ platform, chatId: resolvedChatId ?? chatId }));
  const targets = [...new Set(posts.map(targetOf))];
  const titles = await readTitles(store, targets);
  for (const item of posts) {
    const title = titles[targets.indexOf(targetOf(item))];
    if (title) item.title = title;
  }
}

export async function saveTitle(store: Store, target: string, title: string): Promise<void> {
  await store.read((redis) => redis.set(store.key(`chat-title:${target}`), title, 'PX', KEEP_TITLE_MS));
}

/** These chats are not looked up in the background again for a while. */
export async function markLookedUp(
  store: Store,
  targets: string[],
  outcome: 'found' | 'failed',
  forMs: number,
): Promise<void> {
  await store.read((redis) =>
    Promise.all(targets.map((target) => redis.set(store.key(`chat-looked-up:${target}`), outcome, 'PX', forMs))),
  );
}

/** The next chat that this bot should look up: one that a draft has gone to, or else a stale one of `listed`. */
export async function nextToLookUp(store: Store, bot: string, listed: string[]): Promise<string | undefined> {
  return store.read(async (redis) => {
    const drafted = await redis.spop(store.key(`chats-to-look-up:${bot}`));
    if (drafted || listed.length === 0) return drafted ?? undefined;
    const marks = await redis.mget(listed.map((target) => store.key(`chat-looked-up:${target}`)));
    return listed[marks.indexOf(null)];
  });
}
