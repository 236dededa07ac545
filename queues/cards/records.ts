// What is remembered of the messages in approvers' chats. None of it holds draft text.
import { DAY } from '../../shared/limits.ts';
import type { Store } from '../store.ts';

/** Well past every deadline. A tap on a card that is older still brings a new card. */
const KEEP_MS = 30 * DAY;

export interface Place {
  /** The bot as its platform knows it, since Telegram numbers each bot's messages apart. */
  account: string;
  chatId: string;
  messageId: string;
}

/** The item as a person had it before them. */
export interface Seen {
  id: string;
  revision: number;
  round: number;
}

export interface CardRecord extends Place, Seen {
  bot: string;
  user: string;
  /** The sending bot, as the card names it. */
  sender?: string;
  /** A digest of what the message shows. */
  shown?: string;
  /** The platform refused the whole card, so it is a notice. */
  unfit?: boolean;
  /** It will not be edited again. */
  closed?: boolean;
}

/** A question that a reply answers. */
export interface Prompt<Action> extends Seen {
  action: Action;
}

const nameOf = ({ account, chatId, messageId }: Place) => `${account}:${chatId}:${messageId}`;

async function note(store: Store, key: string, field: string, value?: unknown, onlyIfAbsent = false): Promise<void> {
  await store.run('cards/note', { key, field, value: JSON.stringify(value), onlyIfAbsent, keepMs: KEEP_MS });
}

async function recall<Value>(store: Store, key: string, field: string): Promise<Value | undefined> {
  const json = await store.read((redis) => redis.hget(store.key(key), field));
  return json ? JSON.parse(json) : undefined;
}

export async function readCards(store: Store, id: string): Promise<CardRecord[]> {
  return (await store.read((redis) => redis.hvals(store.key(`cards:${id}`)))).map((json) => JSON.parse(json));
}

export function readCard(store: Store, id: string, place: Place): Promise<CardRecord | undefined> {
  return recall(store, `cards:${id}`, nameOf(place));
}

export function saveCard(store: Store, card: CardRecord): Promise<void> {
  return note(store, `cards:${card.id}`, nameOf(card), card);
}

/** Records a card that is known only from a tap on it, unless its sender has just done so. */
export function adoptCard(store: Store, card: CardRecord): Promise<void> {
  return note(store, `cards:${card.id}`, nameOf(card), card, true);
}

export function readPrompt<Action>(store: Store, place: Place): Promise<Prompt<Action> | undefined> {
  return recall(store, `card-prompt:${nameOf(place)}`, 'prompt');
}

/** With no prompt, closes the one that is there. */
export function savePrompt<Action>(store: Store, place: Place, prompt?: Prompt<Action>): Promise<void> {
  return note(store, `card-prompt:${nameOf(place)}`, 'prompt', prompt);
}

/** A username is only for show: it can change hands, so the record of a decision holds the id. */
export function saveUsername(store: Store, principal: string, username: string | undefined): Promise<void> {
  return note(store, 'card-usernames', principal, username);
}

export async function readUsernames(store: Store): Promise<Map<string, string>> {
  const found = await store.read((redis) => redis.hgetall(store.key('card-usernames')));
  return new Map(Object.entries(found).map(([principal, json]) => [principal, JSON.parse(json)]));
}
