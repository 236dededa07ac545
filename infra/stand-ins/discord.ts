import { bearerOf, type HttpStandIn, type Method, type Reply, startHttpStandIn } from './http-stand-in.ts';
import { openJournal } from './journal.ts';
import { quotaKeeper } from './quota.ts';
import { nested, Upload } from './request-body.ts';
import type { SeenPost, SeenRequest, StandInOptions } from './stand-in.ts';

export { readDiscord } from './discord-markup.ts';

export interface DiscordOptions extends StandInOptions {
  /** Each thread's id, with its channel's. Every other numeric id is a text channel. */
  threads?: Record<string, string>;
  /** What channels are called, by id. */
  names?: Record<string, string>;
}

const NONCE_MS = 3 * 60_000;
const MIB = 1024 * 1024;
const GUILD = '900000000000000001';
const STATUSES: Record<string, number> = {
  10003: 404,
  10008: 404,
  40004: 403,
  40005: 413,
  40333: 403,
  50001: 403,
  50009: 403,
  130000: 503,
  50013: 403,
  160005: 403,
};
const ROUTES: readonly [RegExp, string][] = [
  [/^POST \/api\/v10\/channels\/([^/]+)\/messages$/, 'createMessage'],
  [/^PATCH \/api\/v10\/channels\/([^/]+)\/messages\/(\d+)$/, 'editMessage'],
  [/^DELETE \/api\/v10\/channels\/([^/]+)\/messages\/(\d+)$/, 'deleteMessage'],
  [/^GET \/api\/v10\/channels\/([^/]+)$/, 'getChannel'],
  [/^GET \/api\/v10\/users\/@me$/, 'getCurrentUser'],
  [/^GET \/api\/v10\/users\/@me\/guilds$/, 'getGuilds'],
  [/^GET \/api\/v10\/guilds\/\d+\/channels$/, 'getGuildChannels'],
];

const UNKNOWN_PARENT: Reply = {
  status: 400,
  json: {
    message: 'Invalid Form Body',
    code: 50035,
    errors: { message_reference: { _errors: [{ code: 'REPLIES_UNKNOWN_MESSAGE', message: 'Unknown message' }] } },
  },
};

function namedError(code = '10003'): Reply {
  return { status: STATUSES[code] ?? 400, json: { message: `Error ${code}`, code: Number(code) } };
}

function rateLimited(retryAfterMs: number): Reply {
  return {
    status: 429,
    json: { message: 'You are being rate limited.', retry_after: retryAfterMs / 1000, global: false },
    headers: { 'retry-after': String(Math.ceil(retryAfterMs / 1000)), 'x-ratelimit-scope': 'user' },
  };
}

/** A request that does not say otherwise parses every mention, and an edit does so anew. */
function mentionsEveryone({ content, allowed_mentions }: SeenRequest['body']): boolean {
  const mentionsOn = (allowed_mentions as { parse?: string[] } | undefined)?.parse?.includes('everyone') ?? true;
  return mentionsOn && /@(?:everyone|here)/.test(String(content));
}

export function startDiscord(options: DiscordOptions = {}): Promise<HttpStandIn> {
  const journal = openJournal();
  const take = quotaKeeper(options);
  const byNonce = new Map<string, SeenPost>();
  let lastId = 1_300_000_000_000_000_000n;

  const createMessage: Method = (request) => {
    const { token, chatId: channelId, body } = request;
    const given = String(body.content ?? '');
    if (!/^\d+$/.test(channelId) || [...given].length > 2000 || String(body.nonce ?? '').length > 25) {
      return namedError('50035');
    }
    const content = given.trim();
    const uploads = Object.entries(body).flatMap(([key, value]) => (value instanceof Upload ? [{ key, value }] : []));
    if (!content && uploads.length === 0) return namedError('50006');
    const sizes = uploads.map(({ value }) => value.bytes);
    if (Math.max(...sizes) > 10 * MIB || sizes.reduce((sum, size) => sum + size, 0) > 25 * MIB)
      return namedError('40005');
    const described = (body.attachments ?? []) as { id: number; filename?: string; description?: string }[];
    const files = uploads.map(({ key, value }) => {
      const { filename = value.name, description } = described.find(({ id }) => key === `files[${id}]`) ?? {};
      return { ...value.seenAs(value.imageType ? 'image' : 'file', description), name: filename };
    });
    if (files.length > 10 || files.some(({ alt = '' }) => alt.length > 1024)) return namedError('50035');
    const waitMs = take([
      { key: token, burst: 50, everyMs: 20 },
      { key: `${token} ${channelId}`, burst: 5, everyMs: 1000 },
    ]);
    if (waitMs) return rateLimited(waitMs);

    // A nonce belongs to its author, whatever the channel.
    const nonceKey = `${token} ${body.nonce}`;
    const first = body.nonce && body.enforce_nonce ? byNonce.get(nonceKey) : undefined;
    if (first && Date.now() - first.time < NONCE_MS) {
      return journal.observed.posts.includes(first) ? { status: 200, json: first.message } : namedError('10008');
    }

    const reference = body.message_reference as { message_id: string; fail_if_not_exists?: boolean } | undefined;
    const replyTo = journal.observed.posts.find(
      (post) => post.messageId === reference?.message_id && post.message.channel_id === channelId,
    )?.messageId;
    if (reference && !replyTo && reference.fail_if_not_exists !== false) return UNKNOWN_PARENT;

    const mention_everyone = mentionsEveryone(body);
    const message = { id: String(++lastId), channel_id: channelId, content, nonce: body.nonce, mention_everyone };
    const parent = options.threads?.[channelId];
    const place = parent && { chatId: parent, threadId: channelId };
    const seen = { ...place, text: content, files: files.length > 0 ? files : undefined, replyTo };
    byNonce.set(nonceKey, journal.store(request, { ...seen, messageId: message.id, message }));
    return { status: 200, json: message };
  };

  const onOwnPost =
    (method: (post: SeenPost, body: SeenRequest['body']) => Reply): Method =>
    ({ token, chatId, body }) => {
      const post = journal.observed.posts.find(
        ({ messageId, message }) => messageId === body.message_id && message.channel_id === chatId,
      );
      if (!post) return namedError('10008');
      return post.token === token ? method(post, body) : namedError('50005');
    };

  const editMessage = onOwnPost((post, body) => {
    const content = String(body.content ?? post.text).trim();
    // Where `attachments` is given, only the files that it lists stay.
    const files = (body.attachments as unknown[] | undefined)?.length === 0 ? undefined : post.files;
    if ([...content].length > 2000) return namedError('50035');
    if (!content && !files) return namedError('50006');
    const message = { ...post.message, content, mention_everyone: mentionsEveryone(body) };
    Object.assign(post, { text: content, files, message });
    return { status: 200, json: message };
  });

  const deleteMessage = onOwnPost((post) => {
    journal.remove(post);
    return { status: 204, json: undefined };
  });

  const getChannel: Method = ({ chatId: id }) => {
    const parent_id = options.threads?.[id];
    return {
      status: 200,
      json: { id, name: options.names?.[id], guild_id: GUILD, type: parent_id ? 11 : 0, parent_id },
    };
  };

  return startHttpStandIn(
    {
      basePath: '/api',
      isPosting: ({ method }) => method === 'createMessage',
      methods: {
        createMessage,
        editMessage,
        deleteMessage,
        getChannel,
        getGuilds: () => ({ status: 200, json: [{ id: GUILD, name: 'Example' }] }),
        getGuildChannels: () => ({
          status: 200,
          json: Object.entries(options.names ?? {}).map(([id, name]) => ({ id, name, type: 0 })),
        }),
        getCurrentUser: () => ({ status: 200, json: { id: '900000000000000002', username: 'stand-in', bot: true } }),
      },
      read(http, body) {
        // Beside files, the other arguments come as one field of the form.
        Object.assign(body, nested(body.payload_json));
        const line = `${http.method} ${http.url}`;
        const [pattern, method = line] = ROUTES.find(([route]) => route.test(line)) ?? [];
        const [, chatId = '', message_id] = pattern?.exec(line) ?? [];
        if (message_id) Object.assign(body, { message_id });
        return { method, token: bearerOf(http), chatId };
      },
      rateLimited,
      error: namedError,
      badToken: { status: 401, json: { message: '401: Unauthorized', code: 0 } },
      serverError: { status: 502, json: { message: '502: Bad Gateway', code: 0 } },
      unknownMethod: { status: 404, json: { message: '404: Not Found', code: 0 } },
    },
    journal,
    options,
  );
}
