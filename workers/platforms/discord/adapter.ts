import { createHash } from 'node:crypto';
import { DiscordAPIError, HTTPError, RateLimitError, REST, type RESTOptions } from '@discordjs/rest';
import type { Credentials } from '../../../shared/config/config.ts';
import { WINDOWS } from '../../../shared/limits.ts';
import type { PartRef } from '../../../shared/outcome.ts';
import { proxyDispatcher } from '../../network.ts';
import type { Adapter } from '../adapter.ts';
import { badToken, type Failure, refusal, serverFailure, throttled, transportFailure, unreadable } from '../failure.ts';
import { guarded } from '../guarded.ts';

const LABEL = 'Discord';
const SUPPRESS_EMBEDS = 4;
const UNKNOWN_MESSAGE = 10008;
const SLOW_DOWN = [20016, 20028];
const THREAD_TYPES = [10, 11, 12];
const THREADS_REMEMBERED = 1000;

const NO_DM = ['the person takes no messages from this bot', 'They must share a server with it and allow it.'] as const;
const NO_TEXT = ['the channel takes no messages', 'Choose a text channel, or a thread in a forum.'] as const;
const REFUSALS: Record<number, readonly [what: string, fix: string]> = {
  10003: ['unknown channel', "Check the id: it must be a channel's, not a server's or a person's."],
  40058: NO_TEXT,
  50001: ['missing access', 'Add the bot to the server and let it view the channel.'],
  50006: ['empty message', 'Edit the text.'],
  50007: NO_DM,
  50008: NO_TEXT,
  50013: ['missing permissions', 'Give the bot Send Messages, and Send Messages in Threads for a thread.'],
  50035: ['invalid message', 'Check the target, or edit the text.'],
  50083: ['archived thread', 'Reopen the thread, then retry.'],
  50278: NO_DM,
  160005: ['locked thread', 'Unlock the thread, then retry.'],
  200000: ['blocked by AutoMod', "Edit the text, or exempt the bot from the server's rule."],
  240000: ['blocked as a harmful link', 'Edit the text.'],
};

interface Message {
  id?: unknown;
  content?: string;
}

interface Channel {
  type?: number;
  parent_id?: string;
  guild_id?: string;
}

/** A digest, since the id, revision and part can add up to more than the 25 characters allowed. */
function nonceOf({ itemId, revision, part }: PartRef): string {
  return createHash('sha256').update(`${itemId} ${revision} ${part}`).digest('base64url').slice(0, 25);
}

function discordFailure(error: unknown): Failure {
  if (error instanceof RateLimitError) return throttled(LABEL, Math.max(error.retryAfter, error.timeToReset));
  if (error instanceof HTTPError) return serverFailure(LABEL, `HTTP ${error.status}`);
  if (!(error instanceof DiscordAPIError)) return transportFailure(LABEL, error);
  const { status, code } = error;
  if (status === 401) return badToken(LABEL, 'HTTP 401', 'Reset its token in the Developer Portal.');
  if (typeof code !== 'number') return serverFailure(LABEL, `HTTP ${status}`);
  if (SLOW_DOWN.includes(code)) return throttled(LABEL);
  const known = REFUSALS[code];
  return known ? refusal(LABEL, `${known[0]} (${code})`, known[1]) : serverFailure(LABEL, `code ${code}`);
}

export function openDiscord({ token, apiUrl }: Credentials['discord']): Adapter {
  const rest = new REST({
    ...(apiUrl && { api: apiUrl.replace(/\/+$/, '') }),
    agent: (proxyDispatcher() ?? null) as RESTOptions['agent'],
    retries: 0,
    // Otherwise the library waits out a 429 and posts again, whatever `retries` says.
    rejectOnRateLimit: () => true,
    // The publisher paces each bot across all hosts.
    globalRequestsPerSecond: Number.POSITIVE_INFINITY,
    timeout: WINDOWS.platformCallMs,
  });
  // A 401 makes the library forget the token.
  const client = () => rest.setToken(token);
  // A thread never moves to another channel.
  const threads = new Map<string, Channel>();

  return guarded(LABEL, discordFailure, {
    async send(post, signal) {
      const channelId = post.threadId ?? post.chatId;
      const body = {
        content: post.text,
        nonce: nonceOf(post),
        enforce_nonce: true,
        allowed_mentions: { parse: [] },
        flags: SUPPRESS_EMBEDS,
      };
      try {
        const { id, content } = (await client().post(`/channels/${channelId}/messages`, { body, signal })) as Message;
        // The library resolves with the raw bytes of an HTML page or a redirect.
        if (typeof id !== 'string') return unreadable(LABEL);
        const guild = threads.get(channelId)?.guild_id;
        const link = guild && { url: `https://discord.com/channels/${guild}/${channelId}/${id}` };
        const altered = content !== undefined && content !== post.text && { altered: true };
        return { kind: 'sent', receipt: { messageId: id, ...link, ...altered } };
      } catch (error) {
        if (!(error instanceof DiscordAPIError) || error.code !== UNKNOWN_MESSAGE) throw error;
        // The nonce matched a message that was posted, and has since been deleted.
        return { kind: 'sent', receipt: { messageId: 'deleted' } };
      }
    },

    // A thread is posted to by its own id, so without this a draft could name any channel, past the allowlist.
    async objection({ chatId, threadId }, signal) {
      if (threadId === undefined) return undefined;
      const thread = threads.get(threadId) ?? ((await client().get(`/channels/${threadId}`, { signal })) as Channel);
      const { type, parent_id, guild_id } = thread;
      if (type === undefined) return { kind: 'not_sent', cause: unreadable(LABEL).cause };
      if (!THREAD_TYPES.includes(type) || parent_id !== chatId) {
        const fix = "Give the thread's own channel as the target.";
        return { kind: 'refused', cause: `${threadId} is not a thread of the Discord channel ${chatId}. ${fix}` };
      }
      if (threads.size >= THREADS_REMEMBERED) threads.clear();
      threads.set(threadId, { type, parent_id, guild_id });
      return undefined;
    },

    async reach(chatId, signal) {
      const { type } = (await client().get(`/channels/${chatId}`, { signal })) as Channel;
      return type === undefined ? { kind: 'unchecked', cause: unreadable(LABEL).cause } : { kind: 'reached' };
    },

    async identify(signal) {
      const { username } = (await client().get('/users/@me', { signal })) as { username?: string };
      if (!username) throw new Error('not a user');
      return { handle: `@${username}` };
    },
    close() {
      rest.clearHashSweeper();
      rest.clearHandlerSweeper();
    },
  });
}
