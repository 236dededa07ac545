// Records of the messages in approvers' chats. None of them holds draft text.
import { DAY } from '../../shared/limits.ts';
import type { Store } from '../store.ts';

/** Well past every deadline. A tap on a card that is older still brings a new card. */
const KEEP_MS = 30 * DAY;

export interface MessageRef {
  /** The bot as its platform knows it, since some platforms number each bot's messages separately. */
  account: string;
  chatId: string;
  messageId: string;
}

/** The version of an item that a person was shown. */
export interface Seen {
  id: string;
  revision: number;
  round: number;
}

/** A card's record, before the platform has named its message. Its `id` is that of its subject. */
export interface UnsentCard extends Seen {
  /** For a group: the items on the card. `revision` and `round` are then the first one's. */
  members?: Seen[] | undefined;
  bot: string;
  user: string;
  /** The sending bot, as the card names it. */
  sender?: string | undefined;
  /** A digest of what the message shows. */
  shown?: string;
  /** Set if the card had a preamble and all of it arrived: that preamble's cuts. */
  cuts?: number[] | undefined;
  /** The platform refused the whole card, so it is shown without its draft. */
  unfit?: boolean;
  /** It will not be edited again. */
  closed?: boolean;
  /** On a summary card: how many items it stands for, and when it was sent. */
  summary?: { count: number; sentAt: number };
}

export type CardRecord = UnsentCard & MessageRef;

/** The items that a card shows, each as it was when the card was sent. */
export const membersOf = (card: UnsentCard): Seen[] => card.members ?? [card];

export const nameOfMessage = ({ account, chatId, messageId }: MessageRef) => `${account}:${chatId}:${messageId}`;

/** With no value, removes the field. */
async function setField(store: Store, key: string, field: string, value?: unknown, onlyIfAbsent = false) {
  await store.run('cards/set-field', { key, field, value: JSON.stringify(value), onlyIfAbsent, keepMs: KEEP_MS });
}

async function readField<Value>(store: Store, key: string, field: string): Promise<Value | undefined> {
  const json = await store.read((redis) => redis.hget(store.key(key), field));
  return json ? JSON.parse(json) : undefined;
}

export async function readCards(store: Store, id: string): Promise<CardRecord[]> {
  return (await store.read((redis) => redis.hvals(store.key(`cards:${id}`)))).map((json) => JSON.parse(json));
}

export function readCard(store: Store, id: string, message: MessageRef): Promise<CardRecord | undefined> {
  return readField(store, `cards:${id}`, nameOfMessage(message));
}

export function saveCard(store: Store, card: CardRecord): Promise<void> {
  return setField(store, `cards:${card.id}`, nameOfMessage(card), card);
}

/** Records a card that is known only from a tap on it, unless its sender has just done so. */
export function adoptCard(store: Store, card: CardRecord): Promise<void> {
  return setField(store, `cards:${card.id}`, nameOfMessage(card), card, true);
}

export function deleteCard(store: Store, card: CardRecord): Promise<void> {
  return setField(store, `cards:${card.id}`, nameOfMessage(card));
}

/** The key and field of something that is known of a card before it has a message. */
function roundField(kind: 'unanswered' | 'preamble', { id, bot, user, round, members }: UnsentCard) {
  const rounds = members?.map((member) => `${member.id}.${member.round}`).join() ?? round;
  return [`cards-${kind}:${id}`, `${bot}:${user}:${rounds}`] as const;
}

/** How many sends of the card got no answer. Each of them may have arrived. */
export async function countUnanswered(store: Store, card: UnsentCard): Promise<number> {
  return (await readField<number>(store, ...roundField('unanswered', card))) ?? 0;
}

export function setUnanswered(store: Store, card: UnsentCard, count: number): Promise<void> {
  return setField(store, ...roundField('unanswered', card), count || undefined);
}

/** The progress of the images and text that must arrive before the message with a card's buttons. */
export interface Preamble {
  /** Where each message of text but the first begins in the shown draft. */
  cuts: number[];
  /** How many messages have yet to arrive. */
  remaining: number;
  /** How many sends of the next one got no answer. */
  unanswered: number;
}

export function readPreamble(store: Store, card: UnsentCard): Promise<Preamble | undefined> {
  return readField(store, ...roundField('preamble', card));
}

export function savePreamble(store: Store, card: UnsentCard, preamble: Preamble): Promise<void> {
  return setField(store, ...roundField('preamble', card), preamble);
}

/** The items of a group that one approver has left out. They stay left out on the group's later cards. */
export async function readLeftOut(store: Store, groupId: string, way: string): Promise<string[]> {
  return store.read((redis) => redis.hkeys(store.key(`cards-left-out:${groupId}:${way}`)));
}

export function setLeftOut(store: Store, groupId: string, way: string, id: string, isLeftOut: boolean): Promise<void> {
  return setField(store, `cards-left-out:${groupId}:${way}`, id, isLeftOut || undefined);
}

/** What a person was asked, under the name by which the answer will come: a message's, or a token in a button. */
export function readPrompt<Prompt>(store: Store, name: string): Promise<Prompt | undefined> {
  return readField(store, `card-prompt:${name}`, 'prompt');
}

/** With no prompt, closes the one that is there. */
export function savePrompt(store: Store, name: string, prompt?: object): Promise<void> {
  return setField(store, `card-prompt:${name}`, 'prompt', prompt);
}

/** A username is only for display: it can change hands, so the record of a decision holds the id. */
export function saveUsername(store: Store, principal: string, username: string | undefined): Promise<void> {
  return setField(store, 'card-usernames', principal, username);
}

export async function readUsernames(store: Store): Promise<Map<string, string>> {
  const found = await store.read((redis) => redis.hgetall(store.key('card-usernames')));
  return new Map(Object.entries(found).map(([principal, json]) => [principal, JSON.parse(json)]));
}
