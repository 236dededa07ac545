import type { AuthTestResponse, KnownBlock, RichTextElement } from '@slack/web-api';
import type { Credentials } from '../../../shared/config/config.ts';
import type { Change } from '../../../shared/model/amendment.ts';
import type { Receipt } from '../../../shared/model/item.ts';
import type { Outcome } from '../../../shared/model/outcome.ts';
import type { Post } from '../../../shared/model/post.ts';
import type { Address } from '../../../shared/platforms/platform-facts.ts';
import { escapeForSlack, SLACK_MENTION } from '../../../shared/platforms/slack.ts';
import type { Adapter } from '../adapter.ts';
import { nothingToEdit, refusal, unreadable } from '../failure.ts';
import { guarded } from '../guarded.ts';
import { slackClient } from './client.ts';
import { blocksAltered, slackAltered } from './echo.ts';
import { LABEL, slackErrorName, slackFailure } from './errors.ts';
import { awaitShare, findShare, uploadFile } from './files.ts';
import { carries, channelOf, history, historyFailure, metadataOf, threadOf } from './history.ts';

/** In rich text, an address can be followed only if it is a link element. */
const WEB_ADDRESS = /\b(https?:\/\/[^\s<>"]*[^\s<>".,;:!?')\]])/;
const SCOPES_FIX = 'Give the app files:write, files:read and im:write, reinstall it, then retry.';

/** The text as `chat.postMessage` takes it. Where a plain post may mention, the tags that do so are left as markup. */
function textOf({ text, markup, mentions }: Post): string {
  if (!mentions || markup) return escapeForSlack(text);
  const pieces = text.split(new RegExp(`(${SLACK_MENTION.source})`));
  return pieces.map((piece, index) => (index % 2 ? piece : escapeForSlack(piece))).join('');
}

/** A file's `initial_comment` and an update's `text` are always read as mrkdwn, so even plain text goes as rich text. */
function richTextOf({ text, markup }: Post): KnownBlock[] | undefined {
  if (markup || !text) return markup as KnownBlock[] | undefined;
  const elements = text
    .split(WEB_ADDRESS)
    .flatMap((piece, index): RichTextElement[] =>
      index % 2 ? [{ type: 'link', url: piece }] : piece ? [{ type: 'text', text: piece }] : [],
    );
  return [{ type: 'rich_text', elements: [{ type: 'rich_text_section', elements }] }];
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
      metadata: metadataOf(post),
    });
    if (typeof ts !== 'string') return unreadable(LABEL);
    const altered = blocks ? blocksAltered(blocks, message?.blocks) : slackAltered(text, message?.text);
    return { kind: 'sent', receipt: { ...receiptOf(channel ?? post.chatId, ts, post), ...(altered && { altered }) } };
  }

  async function shareFiles(post: Post, uploads: [string, ...string[]], signal: AbortSignal): Promise<Outcome> {
    const client = slackClient(credentials, signal);
    const titled = (id: string, index: number) => ({ id, title: post.files?.[index]?.name });
    const shared = { channel_id: post.chatId, thread_ts: post.threadId, blocks: richTextOf(post) };
    await client.apiCall('files.completeUploadExternal', { ...shared, files: uploads.map(titled) });
    const ts = await awaitShare(client, uploads[0], post.chatId, signal);
    if (!ts) return { kind: 'unknown', cause: 'Slack took the files, and has not shown them in the channel' };
    return { kind: 'sent', receipt: receiptOf(post.chatId, ts, post) };
  }

  async function amend(post: Post, change: Change, signal: AbortSignal): Promise<Outcome> {
    const client = slackClient(credentials, signal);
    const ts = change.messageId;
    try {
      const channel = await channelOf(client, post.chatId);
      if (change.kind === 'edit') {
        const blocks = richTextOf(post) ?? [];
        const { message } = await client.chat.update({ channel, ts, text: textOf(post), blocks, parse: 'none' });
        const altered = blocksAltered(blocks, message?.blocks);
        return { kind: 'sent', receipt: { ...receiptOf(channel, ts, post), ...(altered && { altered }) } };
      }
      if (change.kind === 'delete') await client.chat.delete({ channel, ts });
      else await client.files.delete({ file: change.fileId });
    } catch (error) {
      const name = slackErrorName(error) ?? '';
      if (name === 'missing_scope') return refusal(LABEL, name, SCOPES_FIX);
      if (!/^(?:message_not_found|file_not_found|file_deleted)$/.test(name)) throw error;
      if (change.kind === 'edit') return nothingToEdit(LABEL);
    }
    return { kind: 'sent', receipt: { messageId: ts } };
  }

  return guarded(LABEL, slackFailure, {
    amend,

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
        return refusal(LABEL, 'missing_scope', SCOPES_FIX);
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

    async lookUp(chatId, signal) {
      const client = slackClient(credentials, signal);
      const channel = /^[UW]/.test(chatId) ? undefined : (await client.conversations.info({ channel: chatId })).channel;
      if (channel?.name) return { kind: 'found', title: `#${channel.name}` };
      // A direct message has no name, only the member at its other end.
      const member = channel ? (channel as { user?: string }).user : chatId;
      const user = member ? (await client.users.info({ user: member })).user : undefined;
      return { kind: 'found', title: user?.real_name ?? user?.name };
    },

    async listChats(signal) {
      const { users } = slackClient(credentials, signal);
      const chats = [];
      let cursor: string | undefined;
      do {
        const types = 'public_channel,private_channel';
        const page = await users.conversations({ types, exclude_archived: true, limit: 200, cursor });
        chats.push(...(page.channels ?? []).flatMap(({ id, name }) => (id ? { id, title: `#${name}` } : [])));
        cursor = page.response_metadata?.next_cursor;
      } while (cursor);
      return chats;
    },

    async identify(signal) {
      self = await slackClient(credentials, signal).auth.test();
      return { handle: `@${self.user}` };
    },
    close() {},
  });
}
