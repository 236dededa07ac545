// The store marks an item's cards as pending when the item changes. This does so when the config or the people change:
// for a new approver, a first one, or a new card bot.

import { toCardItem } from '../../queues/cards/items.ts';
import { markCardsPending } from '../../queues/cards/lanes.ts';
import { allItems } from '../../queues/listing.ts';
import { type Config, heldBots, isHeld } from '../../shared/config/config.ts';
import type { RosterContext } from '../follow-roster.ts';
import { type Running, troubleReporter } from '../role.ts';
import { carriesCards, currentCardBot } from './routing.ts';

async function markWaitingItems({ store, config, roster }: RosterContext, stopping: AbortSignal): Promise<void> {
  for await (const items of allItems(store, { states: ['awaiting_approval', 'failed', 'unconfirmed'] })) {
    if (stopping.aborted) return;
    const marking = items
      .toReversed()
      .map(toCardItem)
      .map((item) => {
        const bot = config.current().bots.get(currentCardBot(config.current(), roster.current(), item) ?? '');
        return bot && isHeld(bot) && markCardsPending(store, bot.key, item.id, item.cardBot);
      });
    await Promise.all(marking);
  }
}

export function catchUpWithConfig(context: RosterContext): Running {
  const reportError = troubleReporter(context.log, 'waiting items were not checked for cards');
  const stopping = new AbortController();
  let caughtUp = Promise.resolve();
  let seen = '';

  function catchUp(config: Config) {
    const roster = context.roster.current();
    const carriers = heldBots(config).filter((bot) => carriesCards(config, bot, roster));
    const routing = JSON.stringify([config.channelFilter, roster.version, carriers.map(({ key }) => key)]);
    if (routing !== seen && carriers.length > 0) {
      caughtUp = caughtUp.then(() => markWaitingItems(context, stopping.signal)).catch(reportError);
    }
    seen = routing;
  }

  catchUp(context.config.current());
  const stopWatching = context.config.onChange(catchUp);
  return {
    stop() {
      stopWatching();
      stopping.abort();
      return caughtUp;
    },
  };
}
