// The store lists each bot's changed items. This passes each to the lanes of those who may decide on it.
import { type CardItem, readCardItems } from '../../queues/cards/items.ts';
import { dispatch, type Membership, markCardsPending, readChanges } from '../../queues/cards/lanes.ts';
import { readCards } from '../../queues/cards/records.ts';
import { approversOn } from '../../shared/approvers.ts';
import { approversFor } from '../../shared/roster.ts';
import { poolOf, type SenderContext } from './plan.ts';
import { needsPerson } from './rounds.ts';
import { currentCardBot } from './routing.ts';
import { subjectOf } from './subject.ts';

/** The store reports a change only to an item's card bot, which passes it to its successor or to bots with open cards. */
async function tellOtherBots({ store, config, roster, bot }: SenderContext, subject: string, items: CardItem[]) {
  const own = items.filter(({ cardBot }) => cardBot === bot.key);
  for (const item of own) {
    const successor = currentCardBot(config.current(), roster.current(), item);
    if (successor && successor !== bot.key) await markCardsPending(store, successor, item.id, bot.key);
  }
  // No card of a draft that is still as it was proposed, and takes no votes, can be out of date.
  const changed = own.find(({ createdAt, updatedAt, missingVotes }) => updatedAt !== createdAt || missingVotes);
  if (!changed) return;
  const open = (await readCards(store, subject)).filter(({ closed }) => !closed);
  for (const other of new Set(open.map((card) => card.bot))) {
    if (other !== bot.key && config.current().bots.has(other)) await markCardsPending(store, other, changed.id);
  }
}

/** Nothing for a held draft, which gets a card without a pool, or where a group's other items may need a person. */
function membershipOf(context: SenderContext, changed: CardItem[]): Membership | undefined {
  const [first] = changed;
  if (!first) return undefined;
  const pool = poolOf(context, changed);
  if (pool) return { pool, rank: first.createdAt };
  return first.groupId || needsPerson(first) ? undefined : {};
}

/** A group's changed items are one change. */
async function readSubjects({ store }: SenderContext, changed: { id: string; score: string }[]) {
  const ids = changed.map(({ id }) => id);
  const found = await readCardItems(store, ids);
  const subjects = new Map<string, { subject: string; items: CardItem[]; scores: Record<string, string> }>();
  for (const [index, { id, score }] of changed.entries()) {
    const item = found[index];
    const subject = subjectOf(item ?? { id });
    const entry = subjects.get(subject) ?? { subject, items: [], scores: {} };
    if (item) entry.items.push(item);
    entry.scores[id] = score;
    subjects.set(subject, entry);
  }
  return [...subjects.values()];
}

/** Returns the lanes that have work. */
export async function dispatchChanges(context: SenderContext) {
  const { store, config, bot, lease } = context;
  for (;;) {
    const { changed, more } = await readChanges(store, bot.key);
    const [subjects, roster] = await Promise.all([readSubjects(context, changed), context.roster.read()]);
    await Promise.all(subjects.map(({ subject, items }) => tellOtherBots(context, subject, items)));

    const changes = subjects.map(({ items, ...change }) => ({
      ...change,
      personality: items[0]?.personalityId ?? '',
      membership: membershipOf(context, items),
    }));
    const audiences = [...new Set(changes.map(({ personality }) => personality))].map((personality) => [
      personality,
      approversFor(config.current(), roster, bot.platform, personality),
    ]);
    const lanes = await dispatch(store, bot.key, changes, {
      audiences: Object.fromEntries(audiences),
      configured: approversOn(config.current(), bot.platform),
      start: more ? undefined : lease,
    });
    if (!more) return lanes;
  }
}
