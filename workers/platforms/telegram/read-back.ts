// A bot cannot list a channel's history, but `forwardMessage` answers with a message's text and date. So an unknown
// send is looked for by forwarding likely ids to the owner's chat, and deleting each forward. Calls are few and shared
// by all looks, so what each one showed is noted in the store, under the message's id.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Api, GrammyError } from 'grammy';
import type { ChatFullInfo, Message } from 'grammy/types';
import { MINUTE, SECOND } from '../../../shared/limits.ts';
import type { Post } from '../../../shared/model/post.ts';
import { isPhoto } from '../../../shared/platforms/telegram-files.ts';
import type { ReadBack, ReadBackQuery } from '../adapter.ts';
import { asUnavailable } from '../failure.ts';
import { grammySignal, telegramFailure } from './client.ts';
import { hasFormattingOf } from './entities.ts';
import { highestExisting, idsOf, nextId, type Sighting, type Sightings } from './id-search.ts';
import { receiptFor } from './receipt.ts';
import { storedText } from './stored-text.ts';

const MAX_FORWARDS = 20;
/** The rest are kept for the look before a resend. */
const MAX_EARLY_FORWARDS = 14;
const EARLY_IDS_PAST_END = 2;
const IDS_BELOW_START = 3;
/** A forward that takes longer to answer cannot date its original closely enough. */
const PROMPT_ANSWER_MS = 2 * SECOND;
const FIRST_RETRY_MS = 250;
const DELETE_TRIES = 4;
const DELETE_MS = 10 * SECOND;

interface Look extends ReadBackQuery {
  api: Api;
  post: Post;
  channel: ChatFullInfo;
  owner: string;
  signal: AbortSignal;
}

/** The receipts on either side of the attempt. No other receipt lies between them. */
interface Neighbours {
  earlier?: number;
  later?: number;
}

const forbidden = (why: string): ReadBack => ({ kind: 'forbidden', cause: `That channel cannot be read back: ${why}` });
const unavailable = (cause: string): ReadBack => ({ kind: 'unavailable', cause });

/** A channel's receipts are kept under whichever of its id and its @name each draft used. */
function namesOf({ id, username }: ChatFullInfo): string[] {
  return username ? [String(id), `@${username}`] : [String(id)];
}

async function receiptsIn(chatIds: string[], { records, startedAt }: ReadBackQuery) {
  const lists = await Promise.all(chatIds.map(records.receiptsIn));
  const sightings: Sightings = new Map();
  let completeFrom = 0;
  for (const { receipts, complete } of lists) {
    for (const { id, attemptedAt } of receipts)
      sightings.set(id, { kind: attemptedAt < startedAt ? 'earlier' : 'later' });
    if (!complete) completeFrom = Math.max(completeFrom, receipts[0]?.id ?? 0);
  }
  return { sightings, completeFrom };
}

/** The ledger keeps only a chat's latest receipts, so the nearest two are noted before any call that might fail. */
async function noteNeighbours(chatId: string, query: ReadBackQuery): Promise<void> {
  const { sightings, completeFrom } = await receiptsIn([chatId], query);
  const neighbours: Neighbours = { earlier: idsOf(sightings, 'earlier').at(-1), later: idsOf(sightings, 'later')[0] };
  if (neighbours.earlier || completeFrom === 0) await query.records.note('neighbours', neighbours);
}

/** All that is known without a call. */
async function recall(look: Look) {
  const [notes, receipts] = await Promise.all([look.records.notes(), receiptsIn(namesOf(look.channel), look)]);
  const { earlier, later }: Neighbours = notes.neighbours ?? {};
  const known = receipts.sightings;
  if (earlier) known.set(earlier, { kind: 'earlier' });
  if (later) known.set(later, { kind: 'later' });
  const pinned = look.channel.pinned_message;
  const pinnedLongBefore = pinned && pinned.date * SECOND < look.startedAt - 10 * MINUTE;
  if (pinnedLongBefore && !known.has(pinned.message_id)) known.set(pinned.message_id, { kind: 'earlier' });

  const seen = Object.entries(notes).flatMap(([id, note]) =>
    Number(id) ? [[Number(id), note as Sighting] as const] : [],
  );
  const start = idsOf(known, 'earlier').at(-1) ?? 0;
  // A receipt dates its attempt and not its message, so only a message that was looked at rules out all lower ids.
  const ruledOut = Math.max(receipts.completeFrom, ...idsOf(new Map(seen), 'earlier'));
  const below: number[] = [];
  for (let id = start - 1; id > ruledOut && below.length < IDS_BELOW_START; id--) if (!known.has(id)) below.push(id);
  return {
    sightings: new Map([...seen, ...known]),
    start,
    below,
    end: idsOf(known, 'later')[0],
    /** Whether a receipt for this id, if there had been one, would be among these. */
    covers: (id: number) => id >= receipts.completeFrom || id < (later ?? 0),
  };
}

/** A forward does not show what its original answered, nor which photo it was, since Telegram recompresses those. */
function canBeRecognised({ replyTo, files = [] }: Post): boolean {
  return !replyTo && files.length <= 1 && !files.some(isPhoto);
}

function isCopyOf(post: Post, forward: Message): boolean {
  const [file] = post.files ?? [];
  const { text, caption = '', document } = forward;
  if (file && (document?.file_name !== file.name || document.file_size !== file.bytes)) return false;
  return (file ? caption : text) === storedText(post.text) && hasFormattingOf(post, forward);
}

/** `askedAt` and `answeredAt` are on the store's clock. Nothing means that the answer came too slowly to tell. */
function sightingOf(
  { channel, post, startedAt }: Look,
  id: number,
  forward: Message,
  askedAt: number,
  answeredAt: number,
): Sighting | undefined {
  const origin = forward.forward_origin;
  if (origin?.type !== 'channel' || origin.chat.id !== channel.id || origin.message_id !== id)
    return { kind: 'undated' };
  // Both dates are Telegram's, so the message's age is right however far its clock is from the store's. They are in
  // whole seconds, so the age may be up to one second less.
  const leastAgeMs = (forward.date - origin.date - 1) * SECOND;
  const postedBy = answeredAt - leastAgeMs;
  if (postedBy < startedAt) return { kind: 'earlier' };
  if (askedAt + PROMPT_ANSWER_MS - leastAgeMs < startedAt) return undefined;
  return isCopyOf(post, forward) ? { kind: 'match', postedBy } : { kind: 'later' };
}

/** Has its own deadline, so that a look which runs out of time still leaves nothing in the owner's chat. */
async function deleteForward({ api, owner }: Look, messageId: number): Promise<void> {
  for (let tries = 1; ; tries++) {
    const failure = await api
      .deleteMessage(owner, messageId, grammySignal(AbortSignal.timeout(DELETE_MS)))
      .then(() => undefined, telegramFailure);
    if (!failure || failure.kind === 'refused' || tries === DELETE_TRIES) return;
    await sleep(Math.min(DELETE_MS, (failure.kind === 'not_sent' && failure.retryAfterMs) || FIRST_RETRY_MS * tries));
  }
}

/** Makes one call, and notes what it showed. `exists` is the highest id known to be taken. */
async function forwardOne(look: Look, id: number, exists: number, tries: number): Promise<void> {
  const { api, records, channel, owner, beforeResend, signal } = look;
  const note = (sighting: Sighting) => records.note(String(id), sighting);
  const at = await records.now();
  await note({ kind: 'unanswered', at, tries: tries + 1 });
  let forward: Message;
  try {
    forward = await api.forwardMessage(owner, channel.id, id, { disable_notification: true }, grammySignal(signal));
  } catch (error) {
    const description = error instanceof GrammyError && error.error_code === 400 ? error.description : '';
    if (/can't be forwarded/.test(description)) return note({ kind: 'undated' });
    if (/to forward not found|MESSAGE_ID_INVALID/.test(description)) {
      return note(id < exists ? { kind: 'deleted' } : { kind: 'unused', at, beforeResend });
    }
    // Telegram did not act on this call, so it does not count.
    if (telegramFailure(error).kind === 'not_sent') {
      await Promise.all([records.add('forwards', -1), note({ kind: 'unanswered', at, tries })]);
    }
    throw error;
  }
  try {
    const sighting = typeof forward.date === 'number' && sightingOf(look, id, forward, at, await records.now());
    if (sighting) await note(sighting);
  } finally {
    await deleteForward(look, forward.message_id);
  }
}

/** Another item may have posted the same text. Nothing means that the message is that item's. */
async function confirm(look: Look, id: number, postedBy: number): Promise<ReadBack | undefined> {
  const { records, channel, post, signal } = look;
  await records.awaitOpenAttempts(namesOf(channel), postedBy, signal);
  const { sightings, covers } = await recall(look);
  if (sightings.get(id)?.kind !== 'match') return undefined;
  if (!covers(id)) return unavailable(`message ${id} has this text, and may be another item's. Look in the channel`);
  if (await records.takeMessage(String(channel.id), id)) {
    const receipt = receiptFor({ text: post.text }, { chat: channel, message_id: id, text: storedText(post.text) });
    return { kind: 'found', receipt };
  }
  await records.note(String(id), { kind: 'later' } satisfies Sighting);
  return undefined;
}

async function search(look: Look): Promise<ReadBack> {
  const { records, startedAt, beforeResend } = look;
  const began = await records.now();
  for (;;) {
    const { sightings, start, end, below } = await recall(look);
    for (const [id, sighting] of sightings) {
      const confirmed = sighting.kind === 'match' && (await confirm(look, id, sighting.postedBy));
      if (confirmed) return confirmed;
    }
    const id = nextId(sightings, {
      start,
      end,
      below,
      pastEnd: beforeResend ? MAX_FORWARDS : EARLY_IDS_PAST_END,
      // Early looks ask again each time that the attempt has grown four times as old.
      isStale: (unused) => (beforeResend ? !unused.beforeResend : began - startedAt > 4 * (unused.at - startedAt)),
    });
    if (id === undefined) return { kind: 'absent' };

    // Each lost answer costs a call, so the wait before the next one doubles.
    const last = sightings.get(id);
    const lost = last?.kind === 'unanswered' ? last : { at: 0, tries: 0 };
    const cause = 'Telegram did not answer a forward from the channel';
    if (lost.tries > 0 && began < lost.at + FIRST_RETRY_MS * 2 ** lost.tries) return unavailable(cause);
    if ((await records.add('forwards', 1)) > (beforeResend ? MAX_FORWARDS : MAX_EARLY_FORWARDS)) {
      await records.add('forwards', -1);
      return lost.tries > 0 ? { kind: 'inconclusive', cause } : { kind: 'absent' };
    }
    await forwardOne(look, id, highestExisting(sightings), lost.tries);
  }
}

export async function readBackChannel(
  api: Api,
  post: Post,
  query: ReadBackQuery,
  signal: AbortSignal,
): Promise<ReadBack> {
  if (!/^(?:@|-100)/.test(post.chatId) || !canBeRecognised(post)) return { kind: 'unsupported' };
  // Only a person's id is positive. A forward to any other chat would be a post that nobody approved.
  const owner = query.ownerUserId;
  if (!owner || !/^[1-9]\d*$/.test(owner)) return { kind: 'unsupported' };
  try {
    await noteNeighbours(post.chatId, query);
    const channel = await api.getChat(post.chatId, grammySignal(signal));
    // A group's messages are other people's, and are not the outbox's to copy.
    if (channel.type !== 'channel') return { kind: 'unsupported' };
    if (channel.has_protected_content) return forbidden('it restricts saving content, so nothing can be forwarded.');
    return await query.records.inTurn(signal, () => search({ ...query, api, post, channel, owner, signal }));
  } catch (error) {
    const failure = telegramFailure(error);
    return failure.kind === 'refused' ? forbidden(failure.cause) : asUnavailable(failure);
  }
}
