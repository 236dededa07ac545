// The store lists each bot's changed items. This passes each to the lanes of those who may decide on it.
import { type CardItem, readCardItems } from '../../queues/cards/items.ts';
import { dispatch, markCardsPending, readChanges } from '../../queues/cards/lanes.ts';
import { readCards } from '../../queues/cards/records.ts';
import { approversOn } from '../../shared/approvers.ts';
import { approversFor } from '../../shared/roster.ts';
import type { SenderContext } from './plan.ts';
import { currentCardBot } from './routing.ts';
import { subjectOf } from './subject.ts';

/** The store reports a change only to the item's card bot, which passes it to its successor or to bots with open cards. */
async function tellOtherBots({ store, config, roster, bot }: SenderContext, item: CardItem) {
  if (item.cardBot !== bot.key) return;
  const successor = currentCardBot(config.current(), roster.current(), item);
  if (successor && successor !== bot.key) return markCardsPending(store, successor, item.id, bot.key);
  const open = (await readCards(store, subjectOf(item))).filter(({ closed }) => !closed);
  for (const other of new Set(open.map((card) => card.bot))) {
    if (other !== bot.key && config.current().bots.has(other)) await markCardsPending(store, other, item.id);
  }
}

/** Returns the users whose lanes have work. */
export async function dispatchChanges(context: SenderContext): Promise<string[]> {
  const { store, config, bot } = context;
  for (;;) {
    const { changed, more } = await readChanges(store, bot.key);
    const ids = changed.map(({ id }) => id);
    const [items, roster] = await Promise.all([readCardItems(store, ids), context.roster.read()]);
    await Promise.all(items.map((item) => item && tellOtherBots(context, item)));

    const changes = changed.map((change, index) => {
      const item = items[index];
      return { ...change, subject: item ? subjectOf(item) : change.id, personality: item?.personalityId ?? '' };
    });
    const audiences = [...new Set(changes.map(({ personality }) => personality))].map((personality) => [
      personality,
      approversFor(config.current(), roster, bot.platform, personality),
    ]);
    const users = await dispatch(store, bot.key, changes, {
      audiences: Object.fromEntries(audiences),
      configured: approversOn(config.current(), bot.platform),
    });
    if (!more) return users;
  }
}
