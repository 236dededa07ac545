// Pushes outcomes to one endpoint. A cursor into the events gives each a job, and BullMQ retries the job. The cursor
// moves only once the jobs are stored, so an event may be sent twice, under the same id, and is never skipped.
import { unescape as percentDecode } from 'node:querystring';
import { Webhook as Signer } from 'standardwebhooks';
import { type EventRef, presentEvents, readEventRefs } from '../../queues/events.ts';
import { KEEP_FEW, QUEUES, RETRIED } from '../../queues/jobs.ts';
import { releaseLease, takeLease } from '../../queues/lease.ts';
import { syncCursor } from '../../queues/notices.ts';
import { oneRunEach } from '../../queues/one-run-each.ts';
import type { Webhook } from '../../shared/config/config.ts';
import { endpointId } from '../../shared/config/webhooks.ts';
import { messageOf } from '../../shared/errors.ts';
import { backgroundTasks } from '../background-tasks.ts';
import { withDeadline } from '../deadline.ts';
import { networkFetch } from '../network.ts';
import { transportFailure } from '../platforms/failure.ts';
import { type Running, troubleReporter, type WorkerContext } from '../role.ts';

const EVENTS_PER_READ = 200;
const CALLS_AT_ONCE = 8;

/** `fetch` refuses a URL that holds a login, so the login moves to a Basic header. */
function splitLogin(address: string): { url: URL; login: Record<string, string> } {
  const url = new URL(address);
  if (!url.username && !url.password) return { url, login: {} };
  const credentials = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64');
  url.username = '';
  url.password = '';
  return { url, login: { authorization: `Basic ${credentials}` } };
}

export async function pushTo({ store, host, log }: WorkerContext, webhook: Webhook): Promise<Running> {
  const id = endpointId(webhook);
  const name = `webhook:${id}`;
  const { url, login } = splitLogin(webhook.url);
  const where = url.host;
  const signer = new Signer(webhook.secret);
  const queue = await store.jobs.queue(QUEUES.webhook(id));
  const lease = { name, holder: host.id };
  const reportTrouble = troubleReporter(log, 'an outcome is not delivered yet; will retry');

  async function post(eventId: string, body: string, signal: AbortSignal): Promise<void> {
    const now = new Date();
    const headers = {
      ...login,
      'content-type': 'application/json',
      'webhook-id': eventId,
      'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
      'webhook-signature': signer.sign(eventId, now, body),
    };
    const response = await networkFetch(url.href, {
      method: 'POST',
      headers,
      body,
      redirect: 'manual',
      signal,
    }).catch((error) => {
      throw new Error(transportFailure(where, error).cause);
    });
    await response.body?.cancel();
    if (!response.ok) throw new Error(`${where} answered ${response.status}`);
  }

  async function deliver({ queuedAt, ...ref }: EventRef & { queuedAt: number }): Promise<undefined> {
    // An endpoint is an agent's, so it is told what an agent is told.
    const [event] = await presentEvents(store, [ref], { name, role: 'host' });
    if (!event) return;
    try {
      await withDeadline(store.windows.platformCallMs / 2, (signal) => post(event.id, JSON.stringify(event), signal));
      host.notice(name);
    } catch (error) {
      host.notice(name, { personality: webhook.personality, message: `a webhook is failing: ${messageOf(error)}` });
      if ((await store.now()) < queuedAt + store.windows.webhookMs) throw error;
      log.error({ event: event.id, to: where }, 'gave up on a webhook after a day; GET /events still has it');
    }
  }

  async function enqueue(): Promise<void> {
    const personalities = webhook.personality === undefined ? undefined : [webhook.personality];
    let [held, { cursor }, queuedAt] = await Promise.all([
      takeLease(store, lease, store.windows.hostLiveMs),
      syncCursor(store, name),
      store.now(),
    ]);
    while (held) {
      const refs = await readEventRefs(store, personalities, cursor, EVENTS_PER_READ);
      if (refs.length === 0) return;
      const opts = { ...KEEP_FEW, ...RETRIED };
      await queue.addBulk(
        refs.map((ref) => ({
          name: `${ref.type} ${ref.itemId}`,
          data: { ...ref, queuedAt },
          opts: { ...opts, jobId: ref.id },
        })),
      );
      ({ cursor } = await syncCursor(store, name, { from: cursor, to: refs.at(-1)?.id }));
      held = refs.length === EVENTS_PER_READ;
    }
  }

  // One pass runs at a time, and changes that come during it share the next.
  const pass = oneRunEach(() => enqueue().catch(reportTrouble));
  const passes = backgroundTasks();
  const wake = () => passes.add(pass(name));
  await pass(name);
  const stopListening = store.changes.listen('*', ({ state }) => state === 'sending' || wake());
  const timer = setInterval(wake, store.windows.reconcileMs);
  const consumer = await store.jobs.consume(QUEUES.webhook(id), CALLS_AT_ONCE, deliver, reportTrouble);

  return {
    async stop() {
      stopListening();
      clearInterval(timer);
      await Promise.all([passes.finish(), consumer.close()]);
      await releaseLease(store, lease).catch(reportTrouble);
      host.notice(name);
    },
  };
}
