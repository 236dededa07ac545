import type { AuthTestResponse, KnownBlock, WebClient } from '@slack/web-api';
import type { Credentials } from '../../../shared/config/config.ts';
import { MINUTE, SECOND } from '../../../shared/limits.ts';
import type { Receipt } from '../../../shared/model/item.ts';
import type { Outcome, PartRef } from '../../../shared/model/outcome.ts';
import type { Post } from '../../../shared/model/post.ts';
import type { Address } from '../../../shared/platforms/platform.ts';
import { escapeForSlack } from '../../../shared/platforms/slack.ts';
import type { Adapter, ReadBack } from '../adapter.ts';
import { type Refusal, refusal, unreadable } from '../failure.ts';
import { guarded } from '../guarded.ts';
import { slackClient } from './client.ts';
import { blocksAltered, slackAltered } from './echo.ts';
import { slackErrorName, slackFailure } from './errors.ts';
import { awaitShare, findShare, uploadFile } from './files.ts';

const EVENT_TYPE = 'ethos_outbox_post';
/** Slack's clock is not ours. Looking too far back is harmless, since the metadata names the part. */
const CLOCK_SKEW_MS = 5 * MINUTE;
const ESCAPED_MENTION = /&lt;(@[UW][A-Z0-9]+|#[CG][A-Z0-9]+|!subteam\^S[A-Z0-9]+|!here|!channel|!everyone)&gt;/g;

interface HistoryMessage {
  ts?: string;
  thread_ts?: string;
  subtype?: string;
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

/** The thread that a message is in, or would start. Slack puts a reply to one that it cannot find in the channel. */
async function threadOf(client: WebClient, chatId: string, ts: string, what: string): Promise<string | Refusal> {
  const refuse = (why: string) => ({ kind: 'refused', cause: `Slack ${what} ${ts} ${why}` }) as const;
  try {
    const channel = await channelOf(client, chatId);
    const messages: HistoryMessage[] = (await client.conversations.replies({ channel, ts, limit: 1 })).messages ?? [];
    // A deleted message that has replies leaves a tombstone, and its thread lives on.
    if (what === 'message' && messages[0]?.ts === ts && messages[0].subtype === 'tombstone')
      return refuse('was deleted.');
    return messages[0]?.thread_ts ?? ts;
  } catch (error) {
    if (slackErrorName(error) === 'thread_not_found') return refuse(`is not in ${chatId}. Check its timestamp.`);
    const { kind, cause } = historyFailure(error);
    if (kind === 'forbidden') return refuse(`could not be checked. ${cause}`);
    throw error;
  }
}

/** The text as `chat.postMessage` takes it. Where a plain post may mention, the tags that do so are left as markup. */
function textOf({ text, markup, mentions }: Post): string {
  const escaped = escapeForSlack(text);
  return mentions && !markup ? escaped.replace(ESCAPED_MENTION, '<$1>') : escaped;
}

/** A file's `initial_comment` is always read as mrkdwn, so even a plain caption goes as rich text. */
function captionOf({ text, markup }: Post): KnownBlock[] | undefined {
  if (markup || !text) return markup as KnownBlock[] | undefined;
  return [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements: [{ type: 'text', text }] }] }];
}

export function openSlack(credentials: Credentials['slack']): Adapter {
  let self: AuthTestResponse | undefined;

  /** The link needs the workspace's address, which is known once the bot has identified itself. */
  function receiptOf(channel: string, ts: string, { threadId }: Address): Receipt {
    if (!self?.url) return { messageId: ts };
    const thread = threadId ? `?thread_ts=${threadId}&cid=${channel}` : '';
    return { messageId: ts, url: `${self.url}archives/${channel}/p${ts.replace('.', '')}${thread}` };
  }

  async function postText(post: Post, signal: AbortSignal): Promise<Outcome> {
    const [text, blocks] = [textOf(post), post.markup as KnownBlock[] | undefined];
    const { ts, channel, message } = await slackClient(credentials, signal).chat.postMessage({
      channel: post.chatId,
      thread_ts: post.threadId,
      text,
      ...(blocks && { blocks }),
      mrkdwn: false,
      parse: 'none',
      unfurl_links: post.linkPreview ?? false,
      unfurl_media: post.linkPreview ?? false,
      metadata: { event_type: EVENT_TYPE, event_payload: payloadOf(post) },
    });
    if (typeof ts !== 'string') return unreadable('Slack');
    const altered = blocks ? blocksAltered(blocks, message?.blocks) : slackAltered(text, message?.text);
    return { kind: 'sent', receipt: { ...receiptOf(channel ?? post.chatId, ts, post), ...(altered && { altered }) } };
  }

  async function shareFiles(post: Post, uploads: [string, ...string[]], signal: AbortSignal): Promise<Outcome> {
    const client = slackClient(credentials, signal);
    const titled = (id: string, index: number) => ({ id, title: post.files?.[index]?.name });
    const shared = { channel_id: post.chatId, thread_ts: post.threadId, blocks: captionOf(post) };
    await client.apiCall('files.completeUploadExternal', { ...shared, files: uploads.map(titled) });
    const ts = await awaitShare(client, uploads[0], post.chatId, signal);
    if (!ts) return { kind: 'unknown', cause: 'Slack took the files, and has not shown them in the channel' };
    return { kind: 'sent', receipt: receiptOf(post.chatId, ts, post) };
  }

  return guarded('Slack', slackFailure, {
    async send(given, signal, { prepared }) {
      const post = { ...given, ...prepared };
      const [first, ...rest] = prepared?.uploads ?? [];
      if (first) return shareFiles(post, [first, ...rest], signal);
      return post.files ? { kind: 'not_sent', cause: 'its files are not uploaded yet' } : postText(post, signal);
    },

    async preflight({ chatId, threadId }, signal) {
      if (threadId === undefined) return undefined;
      const thread = await threadOf(slackClient(credentials, signal), chatId, threadId, 'thread');
      if (typeof thread !== 'string') return thread;
      if (thread === threadId) return undefined;
      const fix = `Propose the post to the thread ${thread}.`;
      return { kind: 'refused', cause: `Slack thread ${threadId} is itself a reply. ${fix}` };
    },

    async prepare({ chatId, threadId, replyTo, files }, signal, readFile) {
      const client = slackClient(credentials, signal);
      const thread = replyTo ? await threadOf(client, chatId, replyTo.messageId, 'message') : threadId;
      if (typeof thread === 'object') return thread;
      if (threadId && thread !== threadId) {
        return { kind: 'refused', cause: `The message that it answers is not in the Slack thread ${threadId}.` };
      }
      if (!files) return { kind: 'ready', prepared: { threadId: thread } };
      try {
        const prepared = { chatId: await channelOf(client, chatId), threadId: thread, uploads: [] as string[] };
        for (const file of files) prepared.uploads.push(await uploadFile(client, file, readFile, signal));
        return { kind: 'ready', prepared };
      } catch (error) {
        // The token still posts text, so this must not hold up the chat as a bad token would.
        if (slackErrorName(error) !== 'missing_scope') throw error;
        return refusal(
          'Slack',
          'missing_scope',
          'Give the app files:write, files:read and im:write, reinstall it, then retry.',
        );
      }
    },

    async readBack(given, { startedAt, prepared }, signal) {
      const post = { ...given, ...prepared };
      const file = prepared?.uploads?.[0];
      try {
        const client = slackClient(credentials, signal);
        self ??= await client.auth.test();
        const channel = await channelOf(client, post.chatId);
        if (file) {
          const ts = await findShare(client, file, channel);
          return ts ? { kind: 'found', receipt: receiptOf(channel, ts, post) } : { kind: 'absent' };
        }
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
