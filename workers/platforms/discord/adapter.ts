import { createHash } from 'node:crypto';
import { DefaultRestOptions, DiscordAPIError, REST, type RESTOptions, type RequestData } from '@discordjs/rest';
import type { Credentials } from '../../../shared/config/config.ts';
import type { PartRef } from '../../../shared/model/outcome.ts';
import type { Post } from '../../../shared/model/post.ts';
import { ALREADY_DELETED } from '../../../shared/platforms/platform-facts.ts';
import { networkFetch, proxyDispatcher } from '../../network.ts';
import { type Adapter, NO_TIMEOUT_MS, type ReadFile } from '../adapter.ts';
import { readsDifferently } from '../echo.ts';
import { nothingToEdit, unreadable } from '../failure.ts';
import { guarded } from '../guarded.ts';
import { multipart } from '../multipart.ts';
import { discordFailure, LABEL } from './errors.ts';

const SUPPRESS_EMBEDS = 4;
const UNKNOWN_MESSAGE = 10008;
const THREAD_TYPES = [10, 11, 12];
/** Text and announcement channels. */
const POSTABLE_TYPES = [0, 5];
const THREADS_REMEMBERED = 1000;

interface Message {
  id?: unknown;
  content?: string;
}

interface Channel {
  type?: number;
  name?: string | null;
  parent_id?: string;
  guild_id?: string;
}

/** A digest, since the id, revision and part can add up to more than the 25 characters allowed. */
function nonceOf({ itemId, revision, part }: PartRef): string {
  return createHash('sha256').update(`${itemId} ${revision} ${part}`).digest('base64url').slice(0, 25);
}

/** For a plain post that may mention. A formatted one lists its own mentions in `markup`. */
const ALL_MENTIONS = { parse: ['users', 'roles', 'everyone'] };

function messageRequest(post: Post, readFile: ReadFile): RequestData {
  const { text, files, replyTo, mentions, linkPreview } = post;
  const body = {
    content: text,
    nonce: nonceOf(post),
    enforce_nonce: true,
    allowed_mentions: mentions ? { ...(post.markup ?? ALL_MENTIONS), replied_user: true } : { parse: [] },
    flags: linkPreview ? 0 : SUPPRESS_EMBEDS,
    message_reference: replyTo && { message_id: replyTo.messageId, fail_if_not_exists: true },
    attachments: files?.map(({ name, alt }, id) => ({ id, filename: name, description: alt })),
  };
  if (!files) return { body };
  const uploads = Object.fromEntries(files.map((file, id) => [`files[${id}]`, file]));
  const form = multipart({ payload_json: JSON.stringify(body), ...uploads }, readFile);
  return { ...form, passThroughBody: true };
}

/** The library's own way of making a request would first read a streamed body into memory. */
const makeRequest: RESTOptions['makeRequest'] = (url, init) =>
  init.body && typeof init.body !== 'string'
    ? (networkFetch(url, { ...(init as RequestInit), duplex: 'half' }) as ReturnType<RESTOptions['makeRequest']>)
    : DefaultRestOptions.makeRequest(url, init);

export function openDiscord({ token, apiUrl }: Credentials['discord']): Adapter {
  const rest = new REST({
    ...(apiUrl && { api: apiUrl.replace(/\/+$/, '') }),
    agent: (proxyDispatcher() ?? null) as RESTOptions['agent'],
    makeRequest,
    retries: 0,
    // Otherwise the library waits out a 429 and posts again, whatever `retries` says.
    rejectOnRateLimit: () => true,
    // The publisher paces each bot across all hosts.
    globalRequestsPerSecond: Number.POSITIVE_INFINITY,
    timeout: NO_TIMEOUT_MS,
  });
  // A 401 makes the library forget the token.
  const client = () => rest.setToken(token);
  // A thread never moves to another channel.
  const threads = new Map<string, Channel>();

  return guarded(LABEL, discordFailure, {
    async send(post, signal, { readFile }) {
      const channelId = post.threadId ?? post.chatId;
      try {
        const request = { ...messageRequest(post, readFile), signal };
        const { id, content } = (await client().post(`/channels/${channelId}/messages`, request)) as Message;
        // The library resolves with the raw bytes of an HTML page or a redirect.
        if (typeof id !== 'string') return unreadable(LABEL);
        const guild = threads.get(channelId)?.guild_id;
        const link = guild && { url: `https://discord.com/channels/${guild}/${channelId}/${id}` };
        const altered = readsDifferently(post.text, content) && { altered: true };
        return { kind: 'sent', receipt: { messageId: id, ...link, ...altered } };
      } catch (error) {
        if (!(error instanceof DiscordAPIError) || error.code !== UNKNOWN_MESSAGE) throw error;
        if (post.replyTo) return { kind: 'unknown', cause: 'Discord says that the post or its parent was deleted' };
        // The nonce matched a message that was posted, and has since been deleted.
        return { kind: 'sent', receipt: { messageId: ALREADY_DELETED } };
      }
    },

    async amend({ chatId, threadId, text }, { kind, messageId }, signal) {
      const path = `/channels/${threadId ?? chatId}/messages/${messageId}` as const;
      try {
        if (kind === 'edit') {
          // An edit parses mentions anew unless it is told not to. With no `attachments` field, the files stay.
          const body = { content: text, allowed_mentions: { parse: [] }, flags: SUPPRESS_EMBEDS };
          const { id, content } = (await client().patch(path, { body, signal })) as Message;
          if (id !== messageId) return unreadable(LABEL);
          return { kind: 'sent', receipt: { messageId, ...(readsDifferently(text, content) && { altered: true }) } };
        }
        // Discord answers with no body, so anything else is a page from a proxy.
        const answer = await client().delete(path, { signal });
        if (!(answer instanceof ArrayBuffer) || answer.byteLength > 0) return unreadable(LABEL);
      } catch (error) {
        if (!(error instanceof DiscordAPIError) || error.code !== UNKNOWN_MESSAGE) throw error;
        if (kind === 'edit') return nothingToEdit(LABEL);
      }
      return { kind: 'sent', receipt: { messageId } };
    },

    // A thread is posted to by its own id, so without this a draft could name any channel, past the allowlist.
    async preflight({ chatId, threadId }, signal) {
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

    async lookUp(chatId, signal) {
      const { name } = (await client().get(`/channels/${chatId}`, { signal })) as Channel;
      return { kind: 'found', title: name ? `#${name}` : undefined };
    },

    async listChats(signal) {
      const list = (path: `/${string}`) => client().get(path, { signal }) as Promise<(Channel & { id: string })[]>;
      const chats = [];
      for (const guild of await list('/users/@me/guilds')) {
        for (const { id, name, type = -1 } of await list(`/guilds/${guild.id}/channels`)) {
          if (POSTABLE_TYPES.includes(type)) chats.push({ id, title: `#${name} (${guild.name})` });
        }
      }
      return chats;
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
