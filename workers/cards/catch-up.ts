// Cards are owed when an item changes. This owes them when the config does: a new approver, a first one, a new card bot.
import { oweCards } from '../../queues/cards/owed.ts';
import type { StoredItem } from '../../queues/items.ts';
import { allItems } from '../../queues/listing.ts';
import type { Outbox } from '../../queues/outbox.ts';
import { cardBotFor } from '../../shared/approvers.ts';
import { type Config, heldBots, isHeld } from '../../shared/config/config.ts';
import { type Running, troubleReporter, type WorkerContext } from '../role.ts';
import { carriesCards } from './messenger.ts';

/** An item keeps its card bot for as long as that bot is listened to. */
export function askerFor(config: Config, item: StoredItem): string | undefined {
  const own = config.bots.get(item.cardBot ?? '');
  return own && carriesCards(config, own) ? own.key : cardBotFor(config, item);
}

async function oweWaitingCards({ store, config }: Outbox, stopping: AbortSignal): Promise<void> {
  for await (const items of allItems(store, { states: ['awaiting_approval', 'failed', 'unconfirmed'] })) {
    for (const item of items.toReversed()) {
      if (stopping.aborted) return;
      const bot = config.current().bots.get(askerFor(config.current(), item) ?? '');
      if (bot && isHeld(bot)) await oweCards(store, bot.key, item.id, item.cardBot);
    }
  }
}

export function catchUpWithConfig(context: WorkerContext): Running {
  const reportTrouble = troubleReporter(context.log, 'waiting items were not checked for cards');
  const stopping = new AbortController();
  let caughtUp = Promise.resolve();
  let seen = '';

  function catchUp(config: Config) {
    const carriers = heldBots(config).filter((bot) => carriesCards(config, bot));
    const routing = JSON.stringify([config.channelFilter, carriers.map(({ key }) => key)]);
    if (routing !== seen && carriers.length > 0) {
      caughtUp = caughtUp.then(() => oweWaitingCards(context, stopping.signal)).catch(reportTrouble);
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
