// The one card that stands for a pool's subjects that have no card of their own yet.

import { type CardTask, markCardsPending, readPool, summaryDelayMs } from '../../queues/cards/lanes.ts';
import { countUnanswered, deleteCard, readCards, setUnanswered } from '../../queues/cards/records.ts';
import type { Config } from '../../shared/config/config.ts';
import { plural } from '../../shared/describe.ts';
import { HOUR } from '../../shared/limits.ts';
import type { Item } from '../../shared/model/item.ts';
import { rejectAllButton } from './buttons.ts';
import { type Card, textCard } from './card.ts';
import { editCall, isInLane, type LaneContext, mayDecideFor, type Plan, poolOf, sendCall } from './plan.ts';
import { readSubject } from './subject.ts';

/** The start of a summary's id, which no item's id can have. The pool's name follows. */
export const SUMMARY = 'summary:';

/** An edit rings no phone, so a summary this old is sent anew when its count grows. */
const RESEND_AFTER_MS = HOUR;

/** `example` is any item of the pool. */
function summaryCard(example: Item, count: number, { webUrl }: Config): Card {
  const isWaiting = example.state === 'awaiting_approval';
  const what = isWaiting ? `${plural(count, 'more draft')} waiting` : plural(count, `more ${example.state} item`);
  const where = webUrl ? `${webUrl} or ethos outbox review` : 'ethos outbox review';
  return {
    header: `${example.personalityId} has ${what}`,
    notes: [`Each gets its card as you decide the earlier ones. To see them all: ${where}`],
    link: webUrl,
    buttons: isWaiting ? [[rejectAllButton(example)]] : [],
  };
}

async function allHaveCards({ store, lane }: LaneContext, subjects: string[]): Promise<boolean> {
  const cards = await Promise.all(subjects.map((subject) => readCards(store, subject)));
  return cards.every((some) => some.some((card) => isInLane(lane, card)));
}

export async function planSummary(context: LaneContext, { id, othersFresh }: CardTask): Promise<Plan> {
  const { store, config, roster, lane } = context;
  const pool = id.slice(SUMMARY.length);
  const personality = pool.slice(pool.indexOf(':') + 1);
  const [{ withCard, countWithout: count }, allCards, { now }] = await Promise.all([
    readPool(store, lane, pool),
    readCards(store, id),
    roster.read(),
  ]);
  if (!mayDecideFor(context, personality)) return { calls: [] };
  const subjects = await Promise.all(withCard.map((subject) => readSubject(store, subject)));
  const example = subjects.flat().find((item) => poolOf(context, [item]) === pool);
  // The lane misses a change while its approver is off the list, and the item would then keep its place for ever.
  const departed = withCard.filter((_, index) => poolOf(context, subjects[index] ?? []) !== pool);
  for (const stale of departed) await markCardsPending(store, lane.bot, stale);
  const again = { calls: [], againInMs: summaryDelayMs(store.windows) };
  if (departed.length > 0) return again;

  const cards = allCards.filter((card) => isInLane(lane, card));
  for (const card of cards.filter(({ closed }) => closed)) await deleteCard(store, card);
  const open = cards.filter(({ closed }) => !closed);
  const closeAll = (records: typeof open, words: string) =>
    records.flatMap((record) => editCall(textCard(words), { ...record, closed: true }));
  const unsent = { id, revision: 0, round: 0, ...lane, summary: { count, sentAt: now } };

  if (count === 0 || !example) {
    await setUnanswered(store, unsent, 0);
    return { calls: closeAll(open, `Each of these from ${personality} now has its own card, or is decided.`) };
  }
  const card = summaryCard(example, count, config.current());
  const [latest, ...older] = open.toSorted((a, b) => (b.summary?.sentAt ?? 0) - (a.summary?.sentAt ?? 0));
  const shown = latest?.summary;
  const needsNew = !shown || (count > shown.count && now - shown.sentAt > RESEND_AFTER_MS);
  // It speaks of "more", so it comes after the cards that are on their way.
  if (needsNew && othersFresh && !(await allHaveCards(context, withCard))) return again;
  const calls = [
    ...(needsNew ? sendCall(card, unsent, await countUnanswered(store, unsent)) : []),
    ...(latest && shown ? editCall(card, { ...latest, summary: { ...shown, count } }) : []),
    ...closeAll(older, 'A newer summary replaces this one.'),
  ];
  return { calls };
}
