import { clearAsked, readAsked, syncCursor } from '../../queues/notices.ts';
import { type Config, type HeldBot, isHeld } from '../../shared/config/config.ts';
import { withRoster } from '../follow-roster.ts';
import { type StartRole, troubleReporter } from '../role.ts';
import { ContactNotifier } from './contact-notifier.ts';
import { askedRecipient, messengersFor, type Recipient, recipientsOf, wayOf } from './recipients.ts';
import { type SharedReads, sharedReads } from './shared-reads.ts';

/** One notifier for each contact that a bot on this host can write to. A person is one while a hold waits for them. */
export const startNotifier: StartRole = withRoster(async (context) => {
  const { store, config, roster, log } = context;
  const notifiers = new Map<string, ContactNotifier>();
  const running = new Map<string, Promise<void>>();
  const reportError = troubleReporter(log, 'the people to tell could not be read');
  let asked: Recipient[] = [];
  const giveUp = new AbortController();

  /** Sets each new contact's cursor, even if its bot is on a host that has yet to start. */
  async function enrol(current: Config) {
    const marking = recipientsOf(current, roster.current())
      .filter(({ name }) => !notifiers.has(name))
      .map(({ name }) => syncCursor(store, name));
    await Promise.all(marking).catch(troubleReporter(log, 'a contact could not be enrolled'));
  }

  function runUnlessBusy(name: string, work: () => Promise<void>) {
    if (running.has(name)) return;
    const task = work().finally(() => running.delete(name));
    running.set(name, task);
  }

  async function check(notifier: ContactNotifier, recipient: Recipient, bots: HeldBot[], reads: SharedReads) {
    const isUpToDate = await notifier.check(recipient, bots, reads, giveUp.signal);
    if (isUpToDate && recipient.asked) await clearAsked(store, wayOf(recipient), recipient.asked).catch(reportError);
  }

  async function findAsked() {
    asked = (await readAsked(store)).map(askedRecipient);
  }

  function checkContacts() {
    runUnlessBusy('asked', () => findAsked().catch(reportError));
    const current = config.current();
    const gone = new Map(notifiers);
    const recipients = [...recipientsOf(current, roster.current()), ...asked];
    const reads = sharedReads(store, current, recipients);
    for (const recipient of recipients) {
      const bots = messengersFor(current, recipient).filter(isHeld);
      if (bots.length === 0) continue;
      const notifier = notifiers.get(recipient.name) ?? new ContactNotifier(context, recipient.name);
      notifiers.set(recipient.name, notifier);
      gone.delete(recipient.name);
      runUnlessBusy(recipient.name, () => check(notifier, recipient, bots, reads));
    }
    for (const [name, notifier] of gone) {
      runUnlessBusy(name, () => {
        notifiers.delete(name);
        return notifier.stop();
      });
    }
  }

  await enrol(config.current());
  const stopWatching = config.onChange(enrol);
  const timer = setInterval(checkContacts, store.windows.reconcileMs);

  return {
    async stop() {
      clearInterval(timer);
      stopWatching();
      // A notice that is cut short is sent again after the restart.
      const grace = setTimeout(() => giveUp.abort(), store.windows.heartbeatMs);
      await Promise.all(running.values());
      clearTimeout(grace);
      await Promise.all([...notifiers.values()].map((notifier) => notifier.stop()));
    },
  };
});
