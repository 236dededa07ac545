// Compares what one approver's chat shows of an item with the store, and names the calls that would close the gap.

import { oweCards } from '../../queues/cards/owed.ts';
import { type CardRecord, readCards, readUsernames } from '../../queues/cards/records.ts';
import { readItem, readRevision, type StoredItem } from '../../queues/items.ts';
import type { Outbox } from '../../queues/outbox.ts';
import { sha256 } from '../../shared/content-hash.ts';
import { type Card, composeCard } from './card.ts';
import { askerFor } from './catch-up.ts';
import type { CardBot, Messenger } from './messenger.ts';
import { lacksCard, standingOf } from './rounds.ts';
import { statusOf } from './status.ts';

export interface Courier extends Outbox {
  bot: CardBot;
  messenger: Messenger;
  /** The bot's @name, or its key while that is unknown. */
  handle(): Promise<string>;
}

/** A card to show, and the record to keep once it is shown. */
export type Call =
  | { kind: 'send'; card: Card; record: Omit<CardRecord, 'account' | 'chatId' | 'messageId'> }
  | { kind: 'edit'; card: Card; record: CardRecord };

interface Gap {
  calls: Call[];
  /** A claim that ends unsent makes Revoke possible again, and the store owes no card for that. */
  fleeting: boolean;
}

const digestOf = (card: Card) => sha256(JSON.stringify(card)).slice(0, 16);

/** Only an item's own card bot hears of its changes, so it tells its successor and those whose cards are still open. */
async function passOn(
  { store, config, bot }: Courier,
  item: StoredItem,
  asker: string | undefined,
  cards: CardRecord[],
) {
  if (item.cardBot !== bot.key) return;
  if (asker && asker !== bot.key) return oweCards(store, asker, item.id, bot.key);
  for (const other of new Set(cards.filter(({ closed }) => !closed).map((card) => card.bot))) {
    if (other !== bot.key && config.current().bots.has(other)) await oweCards(store, other, item.id);
  }
}

/** A new card comes first. With `unfit`, each card is only a notice. */
export async function callsFor(courier: Courier, user: string, id: string, unfit: boolean): Promise<Gap> {
  const { store, config, bot, messenger } = courier;
  const [item, everyones, usernames] = await Promise.all([
    readItem(store, id),
    readCards(store, id),
    readUsernames(store),
  ]);
  if (!item) return { calls: [], fleeting: false };
  const cards = everyones.filter((card) => card.bot === bot.key && card.user === user);
  const senderOf = async () => (item.botKey === bot.key ? courier.handle() : item.botKey);
  const textOf = async (revision: number) => (await readRevision(store, { id, revision })).text;
  const asker = askerFor(config.current(), item);
  await passOn(courier, item, asker, everyones);
  const calls: Call[] = [];

  if (asker === bot.key && lacksCard(item, cards)) {
    const { revision, round } = item;
    const [sender, text] = await Promise.all([senderOf(), textOf(revision)]);
    const subject = { item, revision, text, sender, status: statusOf(item, usernames), decides: true, unfit };
    const card = composeCard(subject, messenger, config.current());
    const record = { id, revision, round, bot: bot.key, user, sender, unfit, shown: digestOf(card) };
    calls.push({ kind: 'send', card, record });
  }
  for (const before of cards.filter(({ closed }) => !closed)) {
    const { closed, ...standing } = standingOf(item, before, cards, usernames);
    const record = { ...before, closed, sender: before.sender ?? (await senderOf()), unfit: before.unfit || unfit };
    const subject = { ...record, ...standing, item, text: await textOf(record.revision) };
    const card = composeCard(subject, messenger, config.current());
    const shown = digestOf(card);
    if (shown !== before.shown) calls.push({ kind: 'edit', card, record: { ...record, shown } });
  }
  return { calls, fleeting: item.kind === 'message' && item.state === 'sending' };
}
