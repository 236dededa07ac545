// Slack gives each click to any one of an app's connections, so every host connects and there is no lease. The SDK's
// own reconnection is off: a revoked token there is an unhandled rejection, which would end the process.

import { once } from 'node:events';
import { SocketModeClient } from '@slack/socket-mode';
import { abortableSleep } from '../../../abortable-sleep.ts';
import { backgroundTasks } from '../../../background-tasks.ts';
import { backOffMs, cardCallMs, type Listener } from '../../../cards/messenger.ts';
import { withDeadline } from '../../../deadline.ts';
import { proxyDispatcher } from '../../../network.ts';
import { SILENT_SLACK_LOGGER, slackErrorName, slackFailure } from '../client.ts';
import { type Envelope, handleEnvelope, type SlackDesk } from './interactions.ts';

const APP_TOKEN = 'Give the app an appToken (xapp-…) with the scope connections:write, and turn on Socket Mode.';

function whyDeaf(error: unknown): string {
  const name = slackErrorName(error);
  return name ? `Slack refused the connection (${name}). ${APP_TOKEN}` : slackFailure(error).cause;
}

export function listenOnSocket(desk: SlackDesk): Listener {
  const { store, troubles } = desk;
  const { appToken, apiUrl } = desk.bot.credentials;
  const callMs = cardCallMs(store.windows);
  const tasks = backgroundTasks();
  const stopping = new AbortController();
  let hangUp = () => {};

  /** Resolves when a connection that did open has ended. */
  async function connect(appToken: string): Promise<void> {
    const client = new SocketModeClient({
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
    const hungUp = new Promise<void>((resolve) => {
      hangUp = resolve;
    });
    const dropped = new Promise((resolve) => client.once('disconnected', resolve));
    client.on('slack_event', (envelope: Envelope) => tasks.add(handleEnvelope(desk, envelope).catch(troubles.report)));
    try {
      await withDeadline(2 * callMs, (signal) =>
        Promise.race([client.start(), hungUp, once(signal, 'abort').then(() => Promise.reject(signal.reason))]),
      );
      troubles.deaf();
      await Promise.race([dropped, hungUp]);
    } finally {
      // Decisions in hand are acknowledged on the connection that brought them.
      if (stopping.signal.aborted) await tasks.finish();
      await client.disconnect();
    }
  }

  async function keepConnected(appToken: string): Promise<void> {
    for (let failures = 0; !stopping.signal.aborted; ) {
      const startedAt = Date.now();
      try {
        await connect(appToken);
        // Slack ends every connection after some hours, and the next one should open at once.
        failures = Date.now() - startedAt > store.windows.heartbeatMs ? 0 : failures + 1;
      } catch (error) {
        if (!stopping.signal.aborted) troubles.deaf(whyDeaf(error));
        failures++;
      }
      if (failures > 0) await abortableSleep(backOffMs(failures, store.windows), stopping.signal);
    }
  }

  if (!appToken) troubles.deaf(`there is no appToken. ${APP_TOKEN}`);
  const listening = appToken && keepConnected(appToken);
  return {
    async stop() {
      stopping.abort();
      hangUp();
      await listening;
      await tasks.finish();
    },
  };
}
