// Reading a Slack conversation: to find a post whose answer was lost, and to check a thread before posting to it.
import type { WebClient } from '@slack/web-api';
import { MINUTE, SECOND } from '../../../shared/limits.ts';
import type { PartRef } from '../../../shared/model/outcome.ts';
import type { ReadBack } from '../adapter.ts';
import { asUnavailable, type Refusal } from '../failure.ts';
import { slackErrorName, slackFailure } from './errors.ts';

const EVENT_TYPE = 'ethos_outbox_post';
/** Slack's clock is not ours. Looking too far back is harmless, since the metadata names the part. */
const CLOCK_SKEW_MS = 5 * MINUTE;

interface HistoryMessage {
  ts?: string;
  thread_ts?: string;
  subtype?: string;
  bot_id?: string;
  metadata?: { event_type?: string; event_payload?: object };
}

/** What a message carries, so that it can be found again. */
export function metadataOf({ itemId, revision, part }: PartRef) {
  return { event_type: EVENT_TYPE, event_payload: { item_id: itemId, revision, part } };
}

export function carries({ metadata }: HistoryMessage, ref: PartRef): boolean {
  const found: Record<string, unknown> = { ...metadata?.event_payload };
  return (
    metadata?.event_type === EVENT_TYPE &&
    Object.entries(metadataOf(ref).event_payload).every(([key, value]) => found[key] === value)
  );
}

/** History is kept by channel, and a member's id is not that of the direct-message channel. */
export async function channelOf(client: WebClient, chatId: string): Promise<string> {
  if (!/^[UW]/.test(chatId)) return chatId;
  return (await client.conversations.open({ users: chatId })).channel?.id ?? chatId;
}

export async function* history(client: WebClient, channel: string, threadId: string | undefined, sinceMs: number) {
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

export function historyFailure(error: unknown): Extract<ReadBack, { cause: string }> {
  const name = slackErrorName(error);
  const failure = slackFailure(error);
  if (failure.kind === 'refused' || name === 'missing_scope') {
    const fix = 'Invite it to the channel, and give it the history scopes and im:write.';
    return { kind: 'forbidden', cause: `This bot cannot read that Slack history (${name}). ${fix}` };
  }
  return asUnavailable(failure);
}

/** The thread that a message is in, or would start. Slack puts a reply to one that it cannot find in the channel. */
export async function threadOf(
  client: WebClient,
  chatId: string,
  ts: string,
  what: 'thread' | 'message',
): Promise<string | Refusal> {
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
