// A plan lists the calls that would bring one approver's chat up to date with the store.

import type { RosterSource } from '../../queues/access/roster.ts';
import type { CardItem } from '../../queues/cards/items.ts';
import type { CardLane, Membership } from '../../queues/cards/lanes.ts';
import type { CardRecord, Preamble, UnsentCard } from '../../queues/cards/records.ts';
import { sha256 } from '../../shared/content-hash.ts';
import { isApprover } from '../../shared/roster.ts';
import type { Card } from './card.ts';
import type { CardContext } from './messenger.ts';
import type { PreambleMessage } from './preamble.ts';
import { needsPerson } from './rounds.ts';
import { currentCardBot } from './routing.ts';

/**
 * A message is given up after this many sends with no answer, since each of them may have arrived. A preamble gives up
 * sooner, because a notice then takes its card's place.
 */
export const MAX_UNANSWERED = { send: 5, preamble: 3 };

export interface SenderContext extends CardContext {
  roster: RosterSource;
  /** How this process holds a lane while it calls that chat. */
  lease: { holder: string; leaseMs: number };
  /** The bot's @name, or its key while that is unknown. */
  handle(): Promise<string>;
}

export interface LaneContext extends SenderContext {
  lane: CardLane;
}

/** A card to show, and the record to keep once it is shown. */
export type Call =
  | { kind: 'send'; card: Card; record: UnsentCard; unanswered: number }
  | { kind: 'preamble'; message: PreambleMessage; record: UnsentCard; preamble: Preamble; unanswered: number }
  | { kind: 'edit'; card: Card; record: CardRecord };

export interface Plan {
  calls: Call[];
  /** Set when the plan must be made again, even if the store reports no change. */
  againInMs?: number | undefined;
  membership?: Membership;
}

const digestOf = (card: Card) => sha256(JSON.stringify(card)).slice(0, 16);

/** No call, if the card has been given up. */
export function sendCall(card: Card, record: UnsentCard, unanswered: number): Call[] {
  if (unanswered >= MAX_UNANSWERED.send) return [];
  return [{ kind: 'send', card, record: { ...record, shown: digestOf(card) }, unanswered }];
}

/** No call, if the message already shows the card. */
export function editCall(card: Card, record: CardRecord): Call[] {
  const shown = digestOf(card);
  return shown === record.shown ? [] : [{ kind: 'edit', card, record: { ...record, shown } }];
}

export function isInLane({ bot, user }: CardLane, card: CardRecord): boolean {
  return card.bot === bot && card.user === user;
}

export function mayDecideFor({ config, roster, bot, lane }: LaneContext, personality: string): boolean {
  return isApprover(config.current(), roster.current(), bot.platform, lane.user, personality);
}

/** Whether this bot is to send the item's next card. */
export function isCarriedBy({ config, roster, bot }: SenderContext, item: CardItem): boolean {
  return currentCardBot(config.current(), roster.current(), item) === bot.key;
}

/**
 * The pool whose limit on cards a subject counts against. Each state has its own, so that a failure never waits behind
 * drafts. A held draft is in none, so that holding one makes room for the next.
 */
export function poolOf(context: SenderContext, items: CardItem[]): string | undefined {
  const item = items.find((one) => needsPerson(one) && !one.hold && isCarriedBy(context, one));
  return item && `${item.state}:${item.personalityId}`;
}
