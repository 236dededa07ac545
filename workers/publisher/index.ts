import { setMaxListeners } from 'node:events';
import { QUEUES } from '../../queues/jobs.ts';
import { openLedger } from '../../queues/ledger.ts';
import type { HeldBot } from '../../shared/config/config.ts';
import { messageOf } from '../../shared/errors.ts';
import { followBots } from '../follow-config.ts';
import { type RosterContext, withRoster } from '../follow-roster.ts';
import { openAdapter } from '../platforms/open-adapter.ts';
import { type Running, type StartRole, troubleReporter } from '../role.ts';
import { drainLane } from './lane.ts';
import { refreshTitles } from './look-up.ts';
import type { Publisher } from './publisher.ts';
import { settleByReadBack } from './read-back.ts';

/** A chat that hangs keeps one slot for as long as its call may take, so there are many. */
const LANES_AT_ONCE = 1024;

async function publishFor(context: RosterContext, bot: HeldBot): Promise<Running> {
  const { store, host } = context;
  const [stopping, giveUp] = [new AbortController(), new AbortController()];
  setMaxListeners(0, stopping.signal);
  const publisher: Publisher = {
    ...context,
    log: context.log.child({ bot: bot.key }),
    bot,
    adapter: await openAdapter(bot),
    ledger: openLedger(store, host.id, stopping.signal, giveUp.signal),
    stopping: stopping.signal,
    giveUp: giveUp.signal,
    startedAt: Date.now(),
  };
  // A bad token shows in `ethos status` before the first post. Posts do not wait for the answer.
  publisher.adapter.identify(stopping.signal).catch((error) => {
    if (stopping.signal.aborted) return;
    publisher.log.warn({ cause: messageOf(error) }, 'could not sign in');
    host.notice(`token:${bot.key}`, { botKey: bot.key, message: `could not sign in at start: ${messageOf(error)}` });
  });
  const refreshing = refreshTitles(publisher);
  const consumer = await store.jobs.consume(
    QUEUES.publish(bot.key),
    LANES_AT_ONCE,
    (work) => (work.kind === 'lane' ? drainLane(publisher, work.subject) : settleByReadBack(publisher, work)),
    troubleReporter(publisher.log, 'publishing was interrupted'),
  );

  return {
    async stop() {
      stopping.abort();
      const patience = setTimeout(() => giveUp.abort(), store.windows.platformCallMs + store.windows.heartbeatMs);
      await Promise.all([consumer.close(), refreshing]);
      clearTimeout(patience);
      publisher.adapter.close();
      host.notice(`token:${bot.key}`);
    },
  };
}

/** One queue for each bot whose token this host holds. */
export const startPublisher: StartRole = withRoster((context) =>
  followBots(context, { start: (bot) => publishFor(context, bot), onSettled: (bots) => context.host.hold(bots) }),
);
