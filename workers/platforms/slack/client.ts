import { type Logger, LogLevel, WebClient } from '@slack/web-api';
import type { Credentials } from '../../../shared/config/config.ts';
import { networkFetch } from '../../network.ts';

function ignore(): void {}

/** The SDK's own logger writes to the console, and quotes requests and replies. */
export const SILENT_SLACK_LOGGER: Logger = {
  debug: ignore,
  info: ignore,
  warn: ignore,
  error: ignore,
  setLevel: ignore,
  setName: ignore,
  getLevel: () => LogLevel.ERROR,
};

/**
 * A client that does not retry, for the calls under one signal. The SDK takes no signal per call, so each operation
 * makes its own client. That is cheap, shares `fetch`'s kept-alive connections, and leaves no queue between chats.
 */
export function slackClient({ botToken, apiUrl }: Credentials['slack'], signal: AbortSignal): WebClient {
  return new WebClient(botToken, {
    slackApiUrl: apiUrl,
    retryConfig: { retries: 0 },
    rejectRateLimitedCalls: true,
    logger: SILENT_SLACK_LOGGER,
    async fetch(url, init) {
      const response = await networkFetch(url, { ...init, signal });
      if (response.status !== 429 || /^\d/.test(response.headers.get('retry-after') ?? '')) return response;
      // Without this header the SDK throws an error that cannot be told from any other.
      return new Response(response.body, { status: 429, headers: { 'retry-after': '0' } });
    },
  });
}
