// Cards have their own queue, lanes and pace, and share nothing with the publisher: no failure here can delay a post.
import { randomUUID } from 'node:crypto';
import { wakeCards } from '../../queues/cards/lanes.ts';
import { QUEUES } from '../../queues/jobs.ts';
import { approversOn } from '../../shared/approvers.ts';
import { followBots } from '../follow-config.ts';
import { type RosterContext, withRoster } from '../follow-roster.ts';
import { openMessenger } from '../platforms/open-adapter.ts';
import { type Running, type StartRole, troubleReporter } from '../role.ts';
import { leaseMsFor } from './calls.ts';
import { catchUpWithConfig } from './catch-up.ts';
import { dispatchChanges } from './dispatch.ts';
import { cachedHandle } from './handle.ts';
import { type Lane, openLane } from './lane.ts';
import { type CardBot, cardCallMs, type Listener } from './messenger.ts';
import { carriesCards, isCardBot } from './routing.ts';

type Listeners = Map<string, Listener>;

/** Those that come together share one pass. Any beyond this many become a job. */
const WAKE_UPS_AT_ONCE = 1024;

async function sendCardsFor(context: RosterContext, bot: CardBot, listeners: Listeners): Promise<Running> {
  const { store } = context;
  const log = context.log.child({ bot: bot.key });
  const lease = { holder: randomUUID(), leaseMs: leaseMsFor(cardCallMs(store.windows)) };
  const botContext = { ...context, log, bot, lease, messenger: await openMessenger(bot), handle: cachedHandle(bot) };
  const lanes = new Map<string, Lane>();

  async function wake(): Promise<undefined> {
    listeners.get(bot.key)?.retryLease?.();
    for (const { user, task } of await dispatchChanges(botContext)) {
      const lane = lanes.get(user) ?? openLane({ ...botContext, lane: { bot: bot.key, user } });
      lanes.set(user, lane);
      lane.wake(task);
    }
  }

  const reportError = troubleReporter(log, 'cards were interrupted');
  const consumer = await store.jobs.consume(QUEUES.cards(bot.key), WAKE_UPS_AT_ONCE, wake, reportError);
  await wake().catch(reportError);
  return {
    async stop() {
      await consumer.close();
      await Promise.all([...lanes.values()].map((lane) => lane.stop()));
      botContext.messenger.close();
      wakeCards(store, bot.key);
    },
  };
}

async function listenTo(context: RosterContext, bot: CardBot, listeners: Listeners): Promise<Running> {
  const { host, store } = context;
  const log = context.log.child({ bot: bot.key });
  const logListenError = troubleReporter(log, 'taps are not being heard');
  const topic = `taps:${bot.key}`;
  const messenger = await openMessenger(bot);
  const listener = messenger.listen({
    ...context,
    bot,
    messenger,
    onError: troubleReporter(log, 'a tap or a reply was not handled'),
    onListenError(cause) {
      if (cause) logListenError(cause);
      host.notice(topic, cause ? { botKey: bot.key, message: `taps are not being heard: ${cause}` } : undefined);
    },
  });
  listeners.set(bot.key, listener);
  return {
    async stop() {
      listeners.delete(bot.key);
      await listener.stop();
      messenger.close();
      host.notice(topic);
      wakeCards(store, bot.key);
    },
  };
}

/** A bot that no longer carries cards is not listened to, and still keeps the cards that it sent up to date. */
export const startCards: StartRole = withRoster(async (context) => {
  const { roster } = context;
  const listeners: Listeners = new Map();
  const sending = await followBots(context, {
    wants: (bot, config) =>
      isCardBot(bot) && (roster.current().hasPeople || approversOn(config, bot.platform).length > 0),
    start: (bot) => sendCardsFor(context, bot as CardBot, listeners),
  });
  const listening = await followBots(context, {
    wants: (bot, config) => isCardBot(bot) && carriesCards(config, bot, roster.current()),
    start: (bot) => listenTo(context, bot as CardBot, listeners),
  });
  const catchingUp = catchUpWithConfig(context);
  return {
    async stop() {
      await Promise.all([catchingUp.stop(), sending.stop(), listening.stop()]);
    },
  };
});
