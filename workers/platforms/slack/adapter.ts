import type { AuthTestResponse, WebClient } from '@slack/web-api';
import type { Credentials } from '../../../shared/config/config.ts';
import { MINUTE, SECOND } from '../../../shared/limits.ts';
import type { Receipt } from '../../../shared/model/item.ts';
import type { PartRef } from '../../../shared/model/outcome.ts';
import type { Address } from '../../../shared/platforms/platform.ts';
import { escapeForSlack } from '../../../shared/platforms/slack.ts';
import type { Adapter, ReadBack } from '../adapter.ts';
import { type PreflightFailure, unreadable } from '../failure.ts';
import { guarded } from '../guarded.ts';
import { slackClient } from './client.ts';
import { slackAltered } from './echo.ts';
import { slackErrorName, slackFailure } from './errors.ts';

const EVENT_TYPE = 'ethos_outbox_post';
/** Slack's clock is not ours. Looking too far back is harmless, since the metadata names the part. */
const CLOCK_SKEW_MS = 5 * MINUTE;

interface HistoryMessage {
  ts?: string;
  bot_id?: string;
  metadata?: { event_type?: string; event_payload?: object };
}

function payloadOf({ itemId, revision, part }: PartRef) {
  return { item_id: itemId, revision, part };
}

function carries({ metadata }: HistoryMessage, ref: PartRef): boolean {
  const found: Record<string, unknown> = { ...metadata?.event_payload };
  return (
    metadata?.event_type === EVENT_TYPE && Object.entries(payloadOf(ref)).every(([key, value]) => found[key] === value)
  );
}

/** History is kept by channel, and a member's id is not that of the direct-message channel. */
async function channelOf(client: WebClient, chatId: string): Promise<string> {
  if (!/^[UW]/.test(chatId)) return chatId;
  return (await client.conversations.open({ users: chatId })).channel?.id ?? chatId;
}

async function* history(client: WebClient, channel: string, threadId: string | undefined, sinceMs: number) {
  const oldest = (Math.max(0, sinceMs - CLOCK_SKEW_MS) / SECOND).toFixed(6);
  let cursor: string | undefined;
  do {
    const query = { channel, oldest, cursor, limit: 200, include_all_metadata: true };
    const page = await (threadId
      ? client.conversations.replies({ ...query, ts: threadId })
      : client.conversations.history(query));
    yield* (page.messages ?? []) as HistoryMessage[];
    cursor = page.response_metadata?.next_cursor;
  } while (cursor);
}

function historyFailure(error: unknown): Extract<ReadBack, { cause: string }> {
  const name = slackErrorName(error);
  const failure = slackFailure(error);
  if (failure.kind === 'refused' || name === 'missing_scope') {
    const fix = 'Invite it to the channel, and give it the history scopes and im:write.';
    return { kind: 'forbidden', cause: `This bot cannot read that Slack history (${name}). ${fix}` };
  }
  const wait = failure.kind === 'not_sent' && failure.retryAfterMs && { retryAfterMs: failure.retryAfterMs };
  return { kind: 'unavailable', cause: failure.cause, ...wait };
}

/** Slack puts a reply to a thread that it cannot find in the channel itself. */
async function checkThread(client: WebClient, chatId: string, ts: string): Promise<PreflightFailure | undefined> {
  const refuse = (why: string) => ({ kind: 'refused', cause: `Slack thread ${ts} ${why}` }) as const;
  try {
    const channel = await channelOf(client, chatId);
    const parent = (await client.conversations.replies({ channel, ts, limit: 1 })).messages?.[0]?.thread_ts ?? ts;
    return parent === ts ? undefined : refuse(`is itself a reply. Propose the post to the thread ${parent}.`);
  } catch (error) {
    if (slackErrorName(error) === 'thread_not_found') return refuse(`is not in ${chatId}. Check its timestamp.`);
    const { kind, cause } = historyFailure(error);
    if (kind === 'forbidden') return refuse(`could not be checked. ${cause}`);
    throw error;
  }
}

export function openSlack(credentials: Credentials['slack']): Adapter {
  let self: AuthTestResponse | undefined;

  /** The link needs the workspace's address, which is known once the bot has identified itself. */
  function receiptOf(channel: string, ts: string, { threadId }: Address): Receipt {
    if (!self?.url) return { messageId: ts };
    const thread = threadId ? `?thread_ts=${threadId}&cid=${channel}` : '';
    return { messageId: ts, url: `${self.url}archives/${channel}/p${ts.replace('.', '')}${thread}` };
  }

  return guarded('Slack', slackFailure, {
    async send(post, signal) {
      const text = escapeForSlack(post.text);
      const { ts, channel, message } = await slackClient(credentials, signal).chat.postMessage({
        channel: post.chatId,
        thread_ts: post.threadId,
        text,
        mrkdwn: false,
        parse: 'none',
        unfurl_links: false,
        unfurl_media: false,
        metadata: { event_type: EVENT_TYPE, event_payload: payloadOf(post) },
      });
      if (typeof ts !== 'string') return unreadable('Slack');
      const altered = slackAltered(text, message?.text) && { altered: true };
      return { kind: 'sent', receipt: { ...receiptOf(channel ?? post.chatId, ts, post), ...altered } };
    },

    async preflight({ chatId, threadId }, signal) {
      return threadId === undefined ? undefined : checkThread(slackClient(credentials, signal), chatId, threadId);
    },

    async readBack(post, { startedAt }, signal) {
      try {
        const client = slackClient(credentials, signal);
        self ??= await client.auth.test();
        const channel = await channelOf(client, post.chatId);
        for await (const message of history(client, channel, post.threadId, startedAt)) {
          // Any app can attach any metadata, so only this bot's own messages count.
          if (message.ts && message.bot_id && message.bot_id === self.bot_id && carries(message, post)) {
            return { kind: 'found', receipt: receiptOf(channel, message.ts, post) };
          }
        }
        return { kind: 'absent' };
      } catch (error) {
        return historyFailure(error);
      }
    },

    async reach(chatId, signal) {
      try {
        const client = slackClient(credentials, signal);
        await client.conversations.history({ channel: await channelOf(client, chatId), limit: 1 });
        return { kind: 'reached' };
      } catch (error) {
        // With chat:write.public a bot can post where it may not read, so only a missing chat is a refusal.
        if (/^(?:channel|user)_not_found$/.test(slackErrorName(error) ?? '')) throw error;
        return { kind: 'unchecked', cause: historyFailure(error).cause };
      }
    },

    async identify(signal) {
      self = await slackClient(credentials, signal).auth.test();
      return { handle: `@${self.user}` };
    },
    close() {},
  });
}
