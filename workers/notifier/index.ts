import { takeTurn } from '../../queues/notices.ts';
import { type Config, isHeld } from '../../shared/config/config.ts';
import { type StartRole, troubleReporter } from '../role.ts';
import { Courier } from './courier.ts';
import { messengersFor, recipientsOf } from './recipients.ts';

/** One courier for each contact that a bot on this host can write to. With no contact, it never touches the store. */
export const startNotifier: StartRole = async (context) => {
  const { store, config, host, log } = context;
  const couriers = new Map<string, Courier>();
  const visits = new Map<string, Promise<void>>();
  const giveUp = new AbortController();

  /** Marks where each new contact's news begins, even if its bot is on a host that has yet to start. */
  async function enrol(current: Config) {
    const marking = recipientsOf(current)
      .filter(({ name }) => !couriers.has(name))
      .map(({ name }) => takeTurn(store, { contact: name, host: host.id, leaseMs: 0 }));
    await Promise.all(marking).catch(troubleReporter(log, 'a contact could not be enrolled'));
  }

  function occupy(name: string, work: () => Promise<void>) {
    if (visits.has(name)) return;
    const visit = work().finally(() => visits.delete(name));
    visits.set(name, visit);
  }

  function makeRounds() {
    const current = config.current();
    const gone = new Map(couriers);
    for (const recipient of recipientsOf(current)) {
      const bots = messengersFor(current, recipient).filter(isHeld);
      if (bots.length === 0) continue;
      const courier = couriers.get(recipient.name) ?? new Courier(context, recipient.name);
      couriers.set(recipient.name, courier);
      gone.delete(recipient.name);
      occupy(recipient.name, () => courier.visit(recipient, bots, giveUp.signal));
    }
    for (const [name, courier] of gone) {
      occupy(name, () => {
        couriers.delete(name);
        return courier.leave();
      });
    }
  }

  await enrol(config.current());
  const stopWatching = config.onChange(enrol);
  const timer = setInterval(makeRounds, store.windows.reconcileMs);

  return {
    async stop() {
      clearInterval(timer);
      stopWatching();
      // A notice that is cut short is sent again after the restart.
      const patience = setTimeout(() => giveUp.abort(), store.windows.heartbeatMs);
      await Promise.all(visits.values());
      clearTimeout(patience);
      await Promise.all([...couriers.values()].map((courier) => courier.leave()));
    },
  };
};
