// Slack gives each click to any one of an app's connections, so every host connects and there is no lease. The SDK's
// own reconnection is off: a revoked token there is an unhandled rejection, which would end the process.

import { once } from 'node:events';
import { SocketModeClient } from '@slack/socket-mode';
import { backOffMs } from '../../../../shared/back-off.ts';
import { abortableSleep } from '../../../abortable-sleep.ts';
import { backgroundTasks } from '../../../background-tasks.ts';
import { cardCallMs, type Listener } from '../../../cards/messenger.ts';
import { withDeadline } from '../../../deadline.ts';
import { proxyDispatcher } from '../../../network.ts';
import { SILENT_SLACK_LOGGER, slackClient } from '../client.ts';
import { slackErrorName, slackFailure } from '../errors.ts';
import { type Envelope, handleEnvelope, type SlackContext } from './interactions.ts';

const APP_TOKEN = 'Give the app an appToken (xapp-…) with the scope connections:write, and turn on Socket Mode.';

/** Slack closes a connection about 10 seconds after its warning. This is for one that it leaves open. */
const LONGEST_OVERLAP_MS = 30_000;

function announcesRefresh(data: unknown): boolean {
  try {
    const { type, reason } = JSON.parse(String(data));
    return type === 'disconnect' && (reason === 'warning' || reason === 'refresh_requested');
  } catch {
    return false;
  }
}

/** With its reconnection off, the SDK closes the socket as soon as Slack announces a refresh. This emits `refresh`. */
class Connection extends SocketModeClient {
  protected override async onWebSocketMessage(...message: Parameters<SocketModeClient['onWebSocketMessage']>) {
    if (announcesRefresh(message[0])) this.emit('refresh');
    else await super.onWebSocketMessage(...message);
  }
}

function describeConnectError(error: unknown): string {
  const name = slackErrorName(error);
  return name ? `Slack refused the connection (${name}). ${APP_TOKEN}` : slackFailure(error).cause;
}

/** Asks for a connection's address and does not connect, so it takes no click away from a gateway. */
export function appTokenProblem(appToken: string, apiUrl: string | undefined, signal: AbortSignal) {
  const client = slackClient({ botToken: appToken, apiUrl }, signal);
  return client.apps.connections.open().then(() => undefined, describeConnectError);
}

export function listenOnSocket(context: SlackContext): Listener {
  const { store, onError, onListenError } = context;
  const { appToken, apiUrl } = context.bot.credentials;
  const callMs = cardCallMs(store.windows);
  const closing = backgroundTasks();
  const stopping = new AbortController();
  /** Ends the wait of each connection that is open. */
  const closers = new Set<() => void>();

  /** Resolves when a new connection is needed. One that Slack is refreshing stays open beside it, and still delivers. */
  async function connect(appToken: string): Promise<void> {
    const client = new Connection({
      appToken,
      autoReconnectEnabled: false,
      dispatcher: proxyDispatcher(),
      logger: SILENT_SLACK_LOGGER,
      clientOptions: {
        slackApiUrl: apiUrl,
        retryConfig: { retries: 0 },
        rejectRateLimitedCalls: true,
        timeout: callMs,
      },
    });
    const handling = backgroundTasks();
    client.on('slack_event', (envelope: Envelope) => handling.add(handleEnvelope(context, envelope).catch(onError)));
    let close = () => {};
    const ended = new Promise<void>((resolve) => {
      close = resolve;
    });
    closers.add(close);
    const refreshing = new Promise((resolve) => client.once('refresh', resolve));

    async function closeWhenEnded() {
      await ended;
      closers.delete(close);
      // Decisions in hand are acknowledged on the connection that brought them.
      await handling.finish();
      await client.disconnect();
      await handling.finish();
    }

    closing.add(closeWhenEnded());
    try {
      await withDeadline(2 * callMs, (signal) =>
        Promise.race([client.start(), once(signal, 'abort').then(() => Promise.reject(signal.reason)), ended]),
      );
    } catch (error) {
      close();
      throw error;
    }
    client.once('disconnected', close);
    onListenError();
    await Promise.race([ended, refreshing]);
    setTimeout(close, LONGEST_OVERLAP_MS).unref();
  }

  async function keepConnected(appToken: string): Promise<void> {
    for (let failures = 0; !stopping.signal.aborted; ) {
      const startedAt = Date.now();
      try {
        await connect(appToken);
        // A connection that lasted is replaced at once. One that ends as soon as it opens counts as a failure.
        failures = Date.now() - startedAt > store.windows.heartbeatMs ? 0 : failures + 1;
      } catch (error) {
        if (!stopping.signal.aborted) onListenError(describeConnectError(error));
        failures++;
      }
      if (failures > 0) await abortableSleep(backOffMs(failures, store.windows), stopping.signal);
    }
  }

  if (!appToken) onListenError(`there is no appToken. ${APP_TOKEN}`);
  const listening = appToken && keepConnected(appToken);
  return {
    async stop() {
      stopping.abort();
      for (const close of closers) close();
      await listening;
      await closing.finish();
    },
  };
}
