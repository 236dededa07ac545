// Makes one call of a plan, and records what came of it.

import { extendLease, type HeldLane } from '../../queues/cards/lanes.ts';
import { saveCard, savePreamble, setUnanswered } from '../../queues/cards/records.ts';
import { missingFileProblem, openFile } from '../../queues/files/read.ts';
import { messageOf } from '../../shared/errors.ts';
import { withDeadline } from '../deadline.ts';
import { askHandle } from './handle.ts';
import { type CardContext, type CardFailure, cardCallMs } from './messenger.ts';
import type { Call } from './plan.ts';
import type { PreambleMessage } from './preamble.ts';

type CallOf<Kind> = Extract<Call, { kind: Kind }>;

/** A lane's lease outlasts the call that is made under it. */
export const leaseMsFor = (callMs: number) => Math.ceil(1.5 * callMs);

/** Resolves to the platform's answer, or to why there is none. */
function ask<Answer>({ store, messenger }: CardContext, call: (signal: AbortSignal) => Promise<Answer>, ms?: number) {
  return withDeadline(ms ?? cardCallMs(store.windows), call).then(
    (answer) => ({ answer, failure: undefined }),
    (error) => ({ answer: undefined, failure: messenger.failureOf(error) }),
  );
}

async function edit(context: CardContext, { card, record }: CallOf<'edit'>) {
  const { failure } = await ask(context, (signal) => context.messenger.update(record, card, signal));
  // A refusal means that the person has deleted the message, or blocked the bot.
  if (failure && failure.kind !== 'refused') return failure;
  await saveCard(context.store, failure ? { ...record, closed: true } : record);
  return undefined;
}

async function send(context: CardContext, { card, record, unanswered }: CallOf<'send'>) {
  const { store, messenger } = context;
  const { answer, failure } = await ask(context, (signal) => messenger.send(record.user, card, signal));
  if (answer) await saveCard(store, { ...record, ...answer });
  if (answer && unanswered > 0) await setUnanswered(store, record, 0);
  if (failure?.kind === 'unknown') await setUnanswered(store, record, unanswered + 1);
  return failure;
}

async function showMessage(context: CardContext, lane: HeldLane, message: PreambleMessage) {
  const { store, messenger } = context;
  if ('card' in message)
    return (await ask(context, (signal) => messenger.send(lane.user, message.card, signal))).failure;
  const { image, caption } = message;
  const cause = await missingFileProblem(store, [image]);
  if (cause) return { kind: 'unfit', cause } as const;
  // The agent chose the name and the alt text, which the chat would show as the bot's own words.
  const file = { ...image, name: image.type.replace('/', '.'), alt: undefined };
  const readFile = () => openFile(store, image);
  // An upload has as long as a post.
  const { platformCallMs } = store.windows;
  await extendLease(store, lane, leaseMsFor(platformCallMs));
  const upload = (signal: AbortSignal) => messenger.sendImage(lane.user, { file, readFile, caption }, signal);
  return (await ask(context, upload, platformCallMs)).failure;
}

/** The send is counted before it is made, so that one which kills its process is not repeated for ever. */
async function sendPreamble(context: CardContext, lane: HeldLane, { message, record, preamble }: CallOf<'preamble'>) {
  const { store } = context;
  await savePreamble(store, record, { ...preamble, unanswered: preamble.unanswered + 1 });
  const failure = await showMessage(context, lane, message);
  if (!failure) await savePreamble(store, record, { ...preamble, remaining: preamble.remaining - 1, unanswered: 0 });
  else if (failure.kind !== 'unknown') await savePreamble(store, record, preamble);
  return failure;
}

/** Resolves to nothing if the call needs no repeat. Throws if the store fails. */
export async function makeCall(context: CardContext, lane: HeldLane, call: Call): Promise<CardFailure | undefined> {
  if (call.kind === 'edit') return edit(context, call);
  if (call.unanswered > 0) {
    // A call that posts nothing goes first, so that an outage does not use up the card's few sends.
    const cause = await askHandle(context.bot, cardCallMs(context.store.windows)).then(() => undefined, messageOf);
    if (cause) return { kind: 'not_sent', cause };
  }
  return call.kind === 'send' ? send(context, call) : sendPreamble(context, lane, call);
}
