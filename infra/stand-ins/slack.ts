import { createHash } from 'node:crypto';
import { bearerOf, type HttpStandIn, type Method, type Reply, startHttpStandIn } from './http-stand-in.ts';
import { openJournal } from './journal.ts';
import { quotaKeeper } from './quota.ts';
import { nested } from './request-body.ts';
import { type Block, blocksProblem } from './slack-blocks.ts';
import { slackFiles } from './slack-files.ts';
import { slackError, slackResult } from './slack-replies.ts';
import { readRichText } from './slack-rich-text.ts';
import type { Reading, SeenFile, SeenPost, SeenRequest, StandInOptions } from './stand-in.ts';

export { slackError, slackResult };

export interface SlackOptions extends StandInOptions {
  /** Threads whose first message is gone. Every other thread, and every channel, exists. */
  missingThreads?: readonly string[];
  /** What channels and members are called, by id. For any other the token lacks the scope to ask. */
  names?: Record<string, string>;
  /** The most messages on one page of history. */
  pageSize?: number;
  /** Sharing is asynchronous: `files.info` answers this many times before it lists a file's share. */
  shareLag?: number;
}

/** Slack posts anything longer as several messages, and answers as if it were one. */
const PIECES = /.{1,4040}/gs;
const TRUNCATED_AT = 40_000;
const EMOJI =
  /\p{Regional_Indicator}{2}|[\d#*]\ufe0f\u20e3|\p{Extended_Pictographic}(?:\ufe0f|\p{Emoji_Modifier}|\u200d\p{Extended_Pictographic})*/gu;
const EMOJI_NAMES: Record<string, string> = { '🎉': ':tada:', '👍🏽': ':+1::skin-tone-4:', '🇸🇪': ':flag-se:' };
const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };

/** What a reader sees: markup in angle brackets is acted on, and entities become characters. */
export function slackRendering(text: string): string {
  return text
    .replace(/<(?:[^<>|]*\|)?([^<>]*)>/g, (_, shown: string) => shown.replace(/^!/, '@'))
    .replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);
}

function escapeEntities(text: string): string {
  return Object.entries(ENTITIES).reduce((escaped, [entity, sign]) => escaped.replaceAll(sign, entity), text);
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

/** Where a message has rich text, readers see that, and `text` is only for notifications. */
export function readSlack({ text, message }: Pick<SeenPost, 'text' | 'message'>): Reading {
  const rich = ((message.blocks ?? []) as Block[]).filter(({ type }) => type === 'rich_text');
  return rich.length > 0 ? readRichText(rich.flatMap(({ elements = [] }) => elements)) : { text, spans: [] };
}

export function startSlack(options: SlackOptions = {}): Promise<HttpStandIn> {
  const journal = openJournal();
  const take = quotaKeeper(options);
  const isMissing = (thread: unknown) => options.missingThreads?.includes(String(thread));
  let lastMicros = 0;

  function store(request: SeenRequest, text: string, files?: SeenFile[]): SeenPost {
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
    return journal.store(request, { threadId, text: slackRendering(text), files, messageId: ts, message });
  }

  /** The images of its image blocks. Nothing stands for one that Slack does not have. */
  function imagesIn(blocks: Block[] = []): (SeenFile | undefined)[] {
    return blocks
      .filter(({ slack_file }) => slack_file)
      .map(({ slack_file, alt_text: alt }) => {
        const file = files.completed(slack_file?.id ?? '');
        return file && alt ? { ...file, alt } : undefined;
      });
  }

  function refusalOf({ token, chatId, body }: SeenRequest): Reply | undefined {
    const blocks = nested<Block[]>(body.blocks);
    const problem = imagesIn(blocks).includes(undefined) ? 'invalid_blocks' : blocksProblem(blocks);
    if (problem) return slackError(problem);
    const waitMs = take([
      { key: token, burst: 100, everyMs: 150 },
      { key: `${token} ${chatId}`, burst: 3, everyMs: 1000 },
    ]);
    return waitMs ? rateLimited(waitMs) : undefined;
  }

  const postMessage: Method = (request) => {
    const { chatId, body } = request;
    if (!/^[CGDUW][A-Z0-9_-]+$/.test(chatId)) return slackError();
    if (!body.text && !body.blocks) return slackError('no_text');
    const refusal = refusalOf(request);
    if (refusal) return refusal;
    const text = String(body.text ?? '').slice(0, TRUNCATED_AT);
    const images = imagesIn(nested(body.blocks)).flatMap((image) => image ?? []);
    const pieces = body.blocks ? [text] : (text.match(PIECES) ?? []);
    const last = pieces.map((piece) => store(request, piece, images.length > 0 ? images : undefined)).at(-1);
    return slackResult({ channel: channelOf(chatId), ts: last?.messageId, message: last?.message });
  };

  const files = slackFiles({
    posts: journal.observed.posts,
    shareLag: options.shareLag ?? 0,
    share(request, shared) {
      const { chatId, body } = request;
      // Unlike a message, a file cannot be addressed to a member's id.
      if (!/^[CGD][A-Z0-9_-]+$/.test(chatId)) return slackError('invalid_channel');
      const fromBlocks = () => escapeEntities(readSlack({ text: '', message: { blocks: nested(body.blocks) } }).text);
      return refusalOf(request) ?? store(request, String(body.initial_comment ?? fromBlocks()), shared);
    },
  });

  const postAt = ({ chatId, body }: SeenRequest) =>
    journal.observed.posts.findLast((post) => post.messageId === body.ts && channelOf(post.chatId) === chatId);

  const remove: Method = (request) => {
    const post = postAt(request);
    if (!post) return slackError('message_not_found');
    if (post.token !== request.token) return slackError('cant_delete_message');
    journal.remove(post);
    return slackResult({ channel: request.chatId, ts: post.messageId });
  };

  const update: Method = (request) => {
    const { token, chatId, body } = request;
    const post = postAt(request);
    if (!post) return slackError('message_not_found');
    if (post.token !== token) return slackError('cant_update_message');
    const blocks = nested(body.blocks) as Block[] | undefined;
    const problem = blocksProblem(blocks);
    if (problem) return slackError(problem);
    const waitMs = take([{ key: `${token} update`, burst: 10, everyMs: 1200 }]);
    if (waitMs) return rateLimited(waitMs);
    const text = String(body.text ?? '');
    Object.assign(post, { text: slackRendering(text), message: { ...post.message, text, blocks } });
    return slackResult({ channel: chatId, ts: body.ts, text, message: post.message });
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
      isPosting: ({ method, chatId }) =>
        method === 'chat.postMessage' || (method === 'files.completeUploadExternal' && chatId !== ''),
      methods: {
        'chat.postMessage': postMessage,
        'chat.update': update,
        'chat.delete': remove,
        ...files.methods,
        'conversations.history': (request) => page(request, messagesIn(request).reverse()),
        'conversations.replies': replies,
        'conversations.open': ({ body }) => slackResult({ channel: { id: channelOf(String(body.users)) } }),
        'conversations.info': ({ chatId: id }) => {
          const name = options.names?.[id];
          return name ? slackResult({ channel: { id, name } }) : slackError('missing_scope');
        },
        'users.conversations': ({ body }) => {
          const all = Object.entries(options.names ?? {}).filter(([id]) => /^[CG]/.test(id));
          const start = Number(body.cursor ?? 0);
          const end = start + (options.pageSize ?? Number(body.limit ?? 100));
          const channels = all.slice(start, end).map(([id, name]) => ({ id, name }));
          return slackResult({ channels, response_metadata: { next_cursor: end < all.length ? String(end) : '' } });
        },
        'users.info': ({ body: { user: id } }) => {
          const real_name = options.names?.[String(id)];
          return real_name ? slackResult({ user: { id, real_name } }) : slackError('missing_scope');
        },
        'auth.test': ({ token }) =>
          slackResult({
            url: 'https://example.slack.com/',
            user: 'stand-in',
            user_id: idOf('U', token),
            bot_id: idOf('B', token),
          }),
      },
      read: (http, body) => ({
        method: http.url?.slice('/api/'.length).split('?')[0] ?? '',
        token: bearerOf(http),
        chatId: String(body.channel ?? body.channel_id ?? ''),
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
