import { DiscordAPIError, HTTPError, RateLimitError } from '@discordjs/rest';
import { badToken, type Failure, refusal, serverFailure, throttled, transportFailure } from '../failure.ts';

export const LABEL = 'Discord';

/** Discord documents each of these statuses as a request that it turned down. */
const REFUSING_STATUSES = [400, 403, 404, 405, 413];
/** Every published code is below this. One above it may come from something other than Discord. */
const CODE_LIMIT = 600_000;
const RATE_LIMITS = [20016, 20028, 20029, 30046, 40003, 40062];
const OVERLOADED = 130000;

const NO_DM = ['the person takes no messages from this bot', 'They must share a server with it and allow it.'] as const;
const NO_TEXT = ['the channel takes no messages', 'Choose a text channel, or a thread in a forum.'] as const;
const TOO_LARGE = ['a file is too large for this server', 'Attach a smaller one.'] as const;
const NO_PARENT = [
  'the message that it answers is not in this channel',
  'Edit the post to answer another, or none.',
] as const;
const OTHER = ['the request was turned down', "Look the code up in Discord's JSON error codes."] as const;
const EXPLANATIONS: Record<number, readonly [what: string, fix: string]> = {
  10003: ['unknown channel', "Check the id: it must be a channel's, not a server's or a person's."],
  40004: ['sending messages is disabled for now', 'Retry later.'],
  40005: TOO_LARGE,
  40058: NO_TEXT,
  40333: ['Cloudflare blocked the request', 'Check that no proxy changes the User-Agent header, then retry.'],
  50001: ['missing access', 'Add the bot to the server and let it view the channel.'],
  50005: ['the message is by another bot', 'Give this bot the token that it posted with.'],
  50006: ['empty message', 'Edit the text.'],
  50007: NO_DM,
  50008: NO_TEXT,
  50009: ["the server's verification level is too high", 'Give the bot a role, or lower the level.'],
  50013: [
    'missing permissions',
    'Give the bot Send Messages, Send Messages in Threads for a thread, and Attach Files for files.',
  ],
  50024: NO_TEXT,
  50035: ['invalid message', 'Check the target, or edit the text.'],
  50045: TOO_LARGE,
  50083: ['archived thread', 'Reopen the thread, then retry.'],
  50278: NO_DM,
  160002: ['the bot may not reply', 'Give it Read Message History.'],
  160005: ['locked thread', 'Unlock the thread, then retry.'],
  200000: ['blocked by AutoMod', "Edit the text, or exempt the bot from the server's rule."],
  240000: ['blocked as a harmful link', 'Edit the text.'],
  400001: ['file uploads are limited in this server', 'Retry later, or post without the files.'],
};

export function discordFailure(error: unknown): Failure {
  if (error instanceof RateLimitError) return throttled(LABEL, Math.max(error.retryAfter, error.timeToReset));
  if (error instanceof HTTPError) return serverFailure(LABEL, `HTTP ${error.status}`);
  if (!(error instanceof DiscordAPIError)) return transportFailure(LABEL, error);
  const { status, code } = error;
  if (status === 401) return badToken(LABEL, 'HTTP 401', 'Reset its token in the Developer Portal.');
  // With no code, the answer is a proxy's or a firewall's, which may have passed the request on first.
  if (typeof code !== 'number') return serverFailure(LABEL, `HTTP ${status}`);
  if (RATE_LIMITS.includes(code)) return throttled(LABEL);
  if (!REFUSING_STATUSES.includes(status) || code >= CODE_LIMIT || code === OVERLOADED) {
    return serverFailure(LABEL, `code ${code}`);
  }
  const isAboutParent = 'errors' in error.rawError && Object.hasOwn(Object(error.rawError.errors), 'message_reference');
  const [what, fix] = isAboutParent ? NO_PARENT : (EXPLANATIONS[code] ?? OTHER);
  return refusal(LABEL, `${what} (${code})`, fix);
}
