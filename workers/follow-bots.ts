import { isDeepStrictEqual } from 'node:util';
import { type Config, type HeldBot, heldBots } from '../shared/config/config.ts';
import { backgroundTasks } from './background-tasks.ts';
import { type Running, troubleReporter, type WorkerContext } from './role.ts';

interface Plan {
  /** Which of the bots that this host holds should have a worker. All of them by default. */
  wants?(bot: HeldBot, config: Config): boolean;
  start(bot: HeldBot): Promise<Running>;
  onSettled?(running: string[]): Promise<void>;
}

/** Keeps one worker running for each bot, as the config adds bots, drops them and rotates their tokens. */
export async function followBots({ config, log }: WorkerContext, plan: Plan): Promise<Running> {
  const workers = new Map<string, { bot: HeldBot; worker: Running }>();
  const retiring = backgroundTasks();
  const reportTrouble = troubleReporter(log, "a bot's worker could not start or stop");

  async function settleOn(bots: HeldBot[]) {
    const wanted = new Map(bots.map((bot) => [bot.key, bot]));
    for (const [key, { bot, worker }] of workers) {
      if (isDeepStrictEqual(wanted.get(key)?.credentials, bot.credentials)) continue;
      workers.delete(key);
      // Its calls in flight finish in the background, so that its successor does not wait for them.
      retiring.add(worker.stop().catch(reportTrouble));
    }
    const missing = bots.filter(({ key }) => !workers.has(key));
    await Promise.all(
      missing.map((bot) => plan.start(bot).then((worker) => workers.set(bot.key, { bot, worker }), reportTrouble)),
    );
    await plan.onSettled?.([...workers.keys()]);
  }

  const wantedIn = (current: Config) => heldBots(current).filter((bot) => plan.wants?.(bot, current) ?? true);
  let settling = settleOn(wantedIn(config.current()));
  const stopWatching = config.onChange((changed) => {
    settling = settling.then(() => settleOn(wantedIn(changed)));
  });
  await settling;

  return {
    async stop() {
      stopWatching();
      await settling;
      await settleOn([]);
      await retiring.finish();
    },
  };
}
