import { createHash } from 'node:crypto';
import { bearerOf, type HttpStandIn, type Method, type Reply, startHttpStandIn } from './http-stand-in.ts';
import { openJournal } from './journal.ts';
import { quotaKeeper } from './quota.ts';
import { type Block, blocksProblem } from './slack-blocks.ts';
import type { SeenPost, SeenRequest, StandInOptions } from './stand-in.ts';

export interface SlackOptions extends StandInOptions {
  /** Threads whose first message is gone. Every other thread, and every channel, exists. */
  missingThreads?: readonly string[];
  /** The most messages on one page of history. */
  pageSize?: number;
}

/** Slack posts anything longer as several messages, and answers as if it were one. */
const PIECES = /.{1,4040}/gs;
const TRUNCATED_AT = 40_000;
const EMOJI =
  /\p{Regional_Indicator}{2}|[\d#*]\ufe0f\u20e3|\p{Extended_Pictographic}(?:\ufe0f|\p{Emoji_Modifier}|\u200d\p{Extended_Pictographic})*/gu;
const EMOJI_NAMES: Record<string, string> = { '🎉': ':tada:', '👍🏽': ':+1::skin-tone-4:', '🇸🇪': ':flag-se:' };
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

export function slackResult(fields: object): Reply {
  return { status: 200, json: { ok: true, ...fields } };
}

export function slackError(error = 'channel_not_found'): Reply {
  return { status: 200, json: { ok: false, error } };
}

/** What a reader sees: markup in angle brackets is acted on, and entities become characters. */
export function slackRendering(text: string): string {
  return text
    .replace(/<(?:[^<>|]*\|)?([^<>]*)>/g, (_, shown: string) => shown.replace(/^!/, '@'))
    .replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

/** Slack stores emoji by name, and addresses as links. Only a few emoji have their real names here. */
function storedText(text: string): string {
  return text
    .replace(/<[^<>]*>|\b(https?:\/\/[^\s<>|]+)|\b(www\.[\w.]+\w)/g, (all, url, host) =>
      url ? `<${url}>` : host ? `<http://${host}|${host}>` : all,
    )
    .replace(EMOJI, (emoji) => EMOJI_NAMES[emoji] ?? ':some_emoji:');
}

function rateLimited(retryAfterMs: number): Reply {
  return { ...slackError('ratelimited'), status: 429, headers: { 'retry-after': `${Math.ceil(retryAfterMs / 1000)}` } };
}

function idOf(prefix: string, token: string): string {
  return prefix + createHash('sha1').update(token).digest('hex').slice(0, 8).toUpperCase();
}

/** A post to a member lands in the direct-message channel, which has an id of its own. */
export function channelOf(target: string): string {
  return target.replace(/^[UW]/, 'D');
}

/** The SDK sends nested arguments as JSON inside a form. */
function nested(value: unknown): unknown {
  return typeof value === 'string' ? JSON.parse(value) : value;
}

export function startSlack(options: SlackOptions = {}): Promise<HttpStandIn> {
  const journal = openJournal();
  const take = quotaKeeper(options);
  const isMissing = (thread: unknown) => options.missingThreads?.includes(String(thread));
  let lastMicros = 0;

  function store(request: SeenRequest, text: string): SeenPost {
    const { token, body } = request;
    lastMicros = Math.max(lastMicros + 1, Date.now() * 1000);
    const ts = String(lastMicros).replace(/\d{6}$/, '.$&');
    // A reply to a thread that is gone lands in the channel.
    const threadId = isMissing(body.thread_ts) ? undefined : body.thread_ts?.toString();
    const message = {
      type: 'message',
      ts,
      thread_ts: threadId,
      bot_id: idOf('B', token),
      text: storedText(text),
      blocks: nested(body.blocks),
      metadata: nested(body.metadata),
    };
    return journal.store(request, { threadId, text: slackRendering(text), messageId: ts, message });
  }

  const postMessage: Method = (request) => {
    const { token, chatId, body } = request;
    if (!/^[CGDUW][A-Z0-9_-]+$/.test(chatId)) return slackError();
    if (!body.text && !body.blocks) return slackError('no_text');
    const problem = blocksProblem(nested(body.blocks) as Block[] | undefined);
    if (problem) return slackError(problem);
    const waitMs = take([
      { key: token, burst: 100, everyMs: 150 },
      { key: `${token} ${chatId}`, burst: 3, everyMs: 1000 },
    ]);
    if (waitMs) return rateLimited(waitMs);
    const text = String(body.text ?? '').slice(0, TRUNCATED_AT);
    const last = (text.match(PIECES) ?? ['']).map((piece) => store(request, piece)).at(-1);
    return slackResult({ channel: channelOf(chatId), ts: last?.messageId, message: last?.message });
  };

  const update: Method = ({ token, chatId, body }) => {
    const post = journal.observed.posts.findLast(
      (post) => post.messageId === body.ts && channelOf(post.chatId) === chatId,
    );
    if (!post) return slackError('message_not_found');
    if (post.token !== token) return slackError('cant_update_message');
    const blocks = nested(body.blocks) as Block[] | undefined;
    const problem = blocksProblem(blocks);
    if (problem) return slackError(problem);
    const waitMs = take([{ key: `${token} update`, burst: 10, everyMs: 1200 }]);
    if (waitMs) return rateLimited(waitMs);
    const text = String(body.text ?? '');
    Object.assign(post, { text: slackRendering(text), message: { ...post.message, text, blocks } });
    return slackResult({ channel: chatId, ts: body.ts, text });
  };

  function messagesIn({ chatId, body }: SeenRequest, threadId?: string): SeenPost['message'][] {
    return journal.observed.posts
      .filter((post) => channelOf(post.chatId) === chatId && post.threadId === threadId)
      .filter((post) => Number(post.messageId) > Number(body.oldest ?? 0))
      .map(({ message }) => (body.include_all_metadata === 'true' ? message : { ...message, metadata: undefined }));
  }

  function page({ chatId, body }: SeenRequest, messages: object[]): Reply {
    if (!/^[CGD]/.test(chatId)) return slackError();
    const start = Number(body.cursor ?? 0);
    const end = start + Math.min(Number(body.limit ?? 100), options.pageSize ?? 999);
    const more = end < messages.length;
    const response_metadata = { next_cursor: more ? String(end) : '' };
    return slackResult({ messages: messages.slice(start, end), has_more: more, response_metadata });
  }

  const replies: Method = (request) => {
    const ts = String(request.body.ts);
    if (isMissing(ts)) return slackError('thread_not_found');
    const first = journal.observed.posts.find((post) => post.messageId === ts)?.message ?? { ts, thread_ts: ts };
    return page(request, [first, ...messagesIn(request, ts)]);
  };

  return startHttpStandIn(
    {
      basePath: '/api/',
      postingMethod: 'chat.postMessage',
      methods: {
        'chat.postMessage': postMessage,
        'chat.update': update,
        'conversations.history': (request) => page(request, messagesIn(request).reverse()),
        'conversations.replies': replies,
        'conversations.open': ({ body }) => slackResult({ channel: { id: channelOf(String(body.users)) } }),
        'auth.test': ({ token }) =>
          slackResult({
            url: 'https://example.slack.com/',
            user: 'stand-in',
            user_id: idOf('U', token),
            bot_id: idOf('B', token),
          }),
      },
      read: (http, body) => ({
        method: http.url?.slice('/api/'.length) ?? '',
        token: bearerOf(http),
        chatId: String(body.channel ?? ''),
      }),
      rateLimited,
      error: slackError,
      badToken: slackError('invalid_auth'),
      serverError: { ...slackError('service_unavailable'), status: 503 },
      unknownMethod: slackError('unknown_method'),
    },
    journal,
    options,
  );
}
