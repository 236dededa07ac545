import {
  type Logger,
  LogLevel,
  WebAPIHTTPError,
  WebAPIPlatformError,
  WebAPIRateLimitedError,
  WebAPIRequestError,
  WebClient,
} from '@slack/web-api';
import type { Credentials } from '../../../shared/config/config.ts';
import { SECOND } from '../../../shared/limits.ts';
import { networkFetch } from '../../network.ts';
import { badToken, type Failure, refusal, serverFailure, throttled, transportFailure, unreadable } from '../failure.ts';

const LABEL = 'Slack';

const THROTTLED = /^(?:rate_?limited|message_limit_exceeded)$/;
const CREDENTIALS = /^(?:invalid_auth|not_authed|account_inactive|token_revoked|token_expired|missing_scope)$/;

/** Slack may have posted before answering any error that is not listed here, such as `internal_error`. */
const REFUSALS: readonly [RegExp, string][] = [
  [/^(?:channel|user)_not_found$/, 'Check the id, and invite the bot if the channel is private.'],
  [/^not_in_channel$/, 'Invite the bot to the channel with /invite, then retry.'],
  [/^is_archived$/, 'Unarchive the channel, or propose the post to another.'],
  [/^(?:restricted_action\w*|ekm_access_denied)$/, 'Ask a workspace admin to let the bot post there.'],
  [/^messages_tab_disabled$/, "Turn on the Messages tab under the app's App Home settings."],
  [/^(?:cannot_reply_to_message|thread_not_found)$/, 'Propose the post to another thread.'],
  [/^(?:no_text|msg_too_long|msg_blocks_too_long|invalid_blocks(?:_format)?)$/, 'Edit the text.'],
  [
    /^(?:invalid_metadata_(?:format|schema)|metadata_too_large|metadata_must_be_sent_from_app)$/,
    "Use the app's bot token, which starts with xoxb-.",
  ],
];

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

/** Slack's name for the error. The SDK puts a whole HTML page in the same field, and that is no name. */
export function slackErrorName(error: unknown): string | undefined {
  const name = error instanceof WebAPIPlatformError ? error.data.error : undefined;
  return typeof name === 'string' && /^[a-z_]{1,60}$/.test(name) ? name : undefined;
}

export function slackFailure(error: unknown): Failure {
  if (error instanceof WebAPIRateLimitedError) return throttled(LABEL, error.retryAfter * SECOND);
  if (error instanceof WebAPIRequestError) return transportFailure(LABEL, error.original);
  if (error instanceof WebAPIHTTPError) return serverFailure(LABEL, `HTTP ${error.statusCode}`);
  const name = slackErrorName(error);
  if (!name) return unreadable(LABEL);
  if (THROTTLED.test(name)) return throttled(LABEL);
  if (CREDENTIALS.test(name)) {
    return badToken(LABEL, name, 'Install the app with the chat:write scope, and copy its bot token.');
  }
  const fix = REFUSALS.find(([pattern]) => pattern.test(name))?.[1];
  return fix ? refusal(LABEL, name, fix) : serverFailure(LABEL, name);
}
