// From a call of OpenClaw's message tool to drafts. What a draft cannot carry blocks the whole call.
import type { Input, OutboxApi } from '../../shared/api/schemas.ts';
import { clip } from '../../shared/describe.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { isPlatform, PLATFORMS } from '../../shared/platforms/platform.ts';
import { type Chat, chatKey, chatOf } from './chats.ts';
import { MEDIA_FIELDS } from './media.ts';

type Params = Record<string, unknown>;
type Draft = Input<'propose'>;

const MAX_RECIPIENTS = 100;
const ADDRESSES = ['target', 'targets', 'to', 'channelId', 'chatId'];
const TEXTS = ['message', 'text', 'content', 'caption'];
/** These say how OpenClaw would have gone about it, and change nothing that a reader sees. */
const DELIVERY_OPTIONS = ['action', 'accountId', 'dryRun', 'bestEffort', 'final', 'timeoutMs', 'idempotencyKey'];
const CARRIED = new Set([
  ...ADDRESSES,
  ...TEXTS,
  ...DELIVERY_OPTIONS,
  ...MEDIA_FIELDS,
  'channel',
  'threadId',
  'replyTo',
  'quoteText',
]);

/** Models fill the fields that they do not mean with blanks. */
export function withoutBlanks(params: Params): Params {
  const isBlank = (value: unknown) => !value || (typeof value === 'object' && Object.keys(value).length === 0);
  return Object.fromEntries(Object.entries(params).filter(([, value]) => !isBlank(value)));
}

export function cannotCarry(what: string): OutboxError {
  const fix =
    'The approval outbox takes a "message", files as "media" or "attachments", and "replyTo". Send only those.';
  return new OutboxError('INVALID_INPUT', `NOT sent, and nothing was queued: it holds ${what}. ${fix}`);
}

/** Each once. With no address, OpenClaw would send to the turn's own chat. */
export function recipientsOf(params: Params, turn: Chat | undefined): Chat[] {
  const named = params.channel === undefined || params.channel === 'all' ? undefined : String(params.channel);
  const thread = params.threadId?.toString();
  const chats = ADDRESSES.flatMap((field) => params[field] ?? []).map((address) => {
    const chat = chatOf(named, String(address), thread);
    // A broadcast with no channel goes to every channel that OpenClaw has.
    return chat.platform || params.action === 'broadcast' ? chat : chatOf(turn?.platform, String(address), thread);
  });
  if (chats.length > 0) return [...new Map(chats.map((chat) => [`${chatKey(chat)} ${chat.thread}`, chat])).values()];
  return turn && chatOf(named ?? turn.platform, '').platform === turn.platform ? [{ ...turn, thread }] : [];
}

export function draftFor({ platform, target, thread }: Chat, fields: Omit<Draft, keyof Chat>): Draft {
  // On Slack, a reply to a message is a post in its thread.
  if (platform === 'slack')
    return { ...fields, platform, target, thread: thread ?? fields.inReplyTo, inReplyTo: undefined };
  if (isPlatform(platform)) return { ...fields, platform, target, thread };
  const fault = platform ? `it cannot post to ${clip(platform, 40)}` : 'the call names no channel';
  throw new OutboxError(
    'INVALID_INPUT',
    `NOT sent, and nothing was queued: this goes through the approval outbox, and ${fault}. Set "channel" to one of: ${PLATFORMS.join(', ')}.`,
  );
}

/** The drafts are still without their files, so that nothing is uploaded for a call that is blocked. */
export function draftsOf(params: Params, recipients: Chat[], personality: string | undefined): Draft[] {
  const extra = Object.keys(params).filter((field) => !CARRIED.has(field));
  if (extra.length > 0) throw cannotCarry(clip(extra.map((field) => `"${field}"`).join(', '), 200));

  const [body = '', ...otherTexts] = new Set(TEXTS.flatMap((field) => params[field] ?? []));
  if (typeof body !== 'string' || otherTexts.length > 0) throw cannotCarry('something other than one "message"');
  if (/^[ \t]*MEDIA:|\[\[ ?(reply_to|audio_as_voice)/im.test(body))
    throw cannotCarry('a MEDIA: line or a [[…]] directive');

  const most = params.action === 'broadcast' ? MAX_RECIPIENTS : 1;
  if (recipients.length === 0 || recipients.length > most) {
    const fix = `Name a "channel" and one "target", or broadcast to at most ${MAX_RECIPIENTS} "targets".`;
    throw new OutboxError(
      'INVALID_INPUT',
      `NOT sent, and nothing was queued: it has ${recipients.length} recipients. ${fix}`,
    );
  }
  // The post answers the whole message. The passage that the model quotes is shown to the approver.
  const reply = { inReplyTo: params.replyTo?.toString(), context: params.quoteText?.toString() };
  return recipients.map((chat) => draftFor(chat, { ...reply, body, personality, source: 'tool' }));
}

const labelled = (drafts: Draft[], lines: string[]) =>
  lines.map((line, index) => (drafts.length > 1 ? `${drafts[index]?.target}: ${line}` : line)).join('\n');

/** What the model is told. A broadcast is checked for every recipient before any draft of it is stored. */
export async function queueDrafts(api: OutboxApi, drafts: Draft[], dryRun: boolean): Promise<string> {
  if (dryRun || drafts.length > 1) {
    const checks = await Promise.all(drafts.map((draft) => api.check(draft)));
    const sentences = checks.map(({ message }) => message);
    if (dryRun || checks.some(({ action }) => action === 'refuse'))
      return `NOT sent, and nothing was queued${dryRun ? ' (a dry run)' : ' for anyone'}.\n${labelled(drafts, sentences)}`;
  }
  const propose = async (draft: Draft) => {
    const { item, message } = await api.propose(draft);
    // The model sees this as a blocked call, and might try again.
    return item.state === 'sent' ? `${message} by the outbox. Do not send it again.` : message;
  };
  return labelled(drafts, await Promise.all(drafts.map((draft) => propose(draft).catch(messageOf))));
}
