import { isDeepStrictEqual } from 'node:util';
import { type Config, type HeldBot, heldBots } from '../shared/config/config.ts';
import { backgroundTasks } from './background-tasks.ts';
import { type Running, troubleReporter, type WorkerContext } from './role.ts';

interface Plan<Entry> {
  /** The entries that should each have a worker, by name. */
  wanted(config: Config): Map<string, Entry>;
  /** A worker is replaced when this changes. */
  identity(entry: Entry): unknown;
  start(entry: Entry): Promise<Running>;
  onSettled?(running: string[]): Promise<void>;
}

/** Keeps one worker running for each entry, as the config adds entries, drops them and rotates their secrets. */
export async function followConfig<Entry>({ config, log }: WorkerContext, plan: Plan<Entry>): Promise<Running> {
  const workers = new Map<string, { entry: Entry; worker: Running }>();
  const retiring = backgroundTasks();
  const reportTrouble = troubleReporter(log, 'a worker could not start or stop');

  async function settleOn(wanted: Map<string, Entry>) {
    for (const [name, { entry, worker }] of workers) {
      const successor = wanted.get(name);
      if (successor && isDeepStrictEqual(plan.identity(successor), plan.identity(entry))) continue;
      workers.delete(name);
      // Its calls in flight finish in the background, so that its successor does not wait for them.
      retiring.add(worker.stop().catch(reportTrouble));
    }
    const missing = [...wanted].filter(([name]) => !workers.has(name));
    await Promise.all(
      missing.map(([name, entry]) =>
        plan.start(entry).then((worker) => workers.set(name, { entry, worker }), reportTrouble),
      ),
    );
    await plan.onSettled?.([...workers.keys()]);
  }

  let settling = settleOn(plan.wanted(config.current()));
  const stopWatching = config.onChange((changed) => {
    settling = settling.then(() => settleOn(plan.wanted(changed)));
  });
  await settling;

  return {
    async stop() {
      stopWatching();
      await settling;
      await settleOn(new Map());
      await retiring.finish();
    },
  };
}

interface BotPlan extends Pick<Plan<HeldBot>, 'start' | 'onSettled'> {
  /** Which of the bots that this host holds should have a worker. All of them by default. */
  wants?(bot: HeldBot, config: Config): boolean;
}

export function followBots(context: WorkerContext, { wants = () => true, ...plan }: BotPlan): Promise<Running> {
  const wanted = (config: Config) =>
    new Map(
      heldBots(config)
        .filter((bot) => wants(bot, config))
        .map((bot) => [bot.key, bot]),
    );
  return followConfig(context, { ...plan, wanted, identity: (bot) => bot.credentials });
}
