// A tap that would do more than its card says takes a second one, on a message of its own that says what will happen.
// What it confirms is kept in the store under a token, so that any host can take that tap.
import { randomBytes } from 'node:crypto';
import { readLeftOut, readPrompt, savePrompt } from '../../queues/cards/records.ts';
import { countItems } from '../../queues/listing.ts';
import { plural } from '../../shared/describe.ts';
import { labelFor } from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';
import { WAITING_STATES } from '../../shared/model/life-cycle.ts';
import type { Approver } from './approver.ts';
import { type CardAction, confirmButtons, itemActionOf, nameOf } from './buttons.ts';
import { textCard } from './card.ts';
import { type Answer, type Decision, decide, type ItemDecision, refused, type Tap, viewedIn } from './decide.ts';
import type { ListenerContext } from './messenger.ts';
import { reply } from './reply.ts';
import { cardLine } from './shown-text.ts';
import { shownHold } from './status.ts';
import type { Tapped } from './tapped-card.ts';
import { aboutLine } from './wording.ts';

/** `groupId` is set if it was asked for on a group's card. */
type Pending = Decision & Pick<Tapped, 'groupId'>;

async function ask(context: ListenerContext, approver: Approver, decision: Pending, label: string, lines: string[]) {
  const { store, messenger } = context;
  const token = randomBytes(12).toString('hex');
  await savePrompt(store, token, decision);
  const [header = '', ...notes] = lines.map((line) => cardLine(line, messenger));
  const card = { header, notes, buttons: [confirmButtons(token, label)] };
  const sent = await reply(context, (signal) => messenger.send(approver.id, card, signal));
  if (!sent) return refused('The question could not be sent. Tap again.');
  return { kind: 'done', message: 'Nothing has changed yet. Confirm in the new message.' } satisfies Answer;
}

/** Whether the action may do what the card does not say: lift a hold, send at another time, delete a post, or trust a tool. */
function mayExceedCard(action: CardAction, { hold, sendAt, kind }: Item): boolean {
  if (!itemActionOf(action).publishes) return false;
  return Boolean(hold) || sendAt !== undefined || action === 'unsend' || (action === 'always' && kind === 'tool_call');
}

export async function confirmOrDecide(
  context: ListenerContext,
  approver: Approver,
  decision: ItemDecision,
  { members, reader, groupId }: Tapped,
  key: string,
): Promise<Answer> {
  const { action } = decision;
  const prompts = members
    .filter(({ item }) => mayExceedCard(action, item))
    .flatMap(({ item }) => itemActionOf(action).prompt({ ...item, hold: shownHold(item, reader) }, reader) ?? []);
  if (!prompts[0]) return decide(context, approver, decision, key);
  const late = prompts.some((one) => one.kind === 'confirmation' && one.late) || undefined;
  const question = `${labelFor(nameOf(action), members[0].item)}: ${aboutLine(members)}?`;
  const lines = [question, ...new Set(prompts.map(({ explanation }) => explanation))];
  return ask(context, approver, { ...decision, late, groupId }, prompts[0].submit, lines);
}

export async function confirmRejectAll(
  context: ListenerContext,
  approver: Approver,
  personality: string,
): Promise<Answer> {
  const { store } = context;
  const [before, count] = await Promise.all([
    store.now(),
    countItems(store, { states: WAITING_STATES, personalities: [personality] }),
  ]);
  if (count === 0) return refused(`${personality} has nothing waiting.`);
  return ask(context, approver, { action: 'reject-all', personality, before }, `Reject all ${count}`, [
    `Reject the ${plural(count, 'draft')} that ${personality} has waiting?`,
    'That includes those with a card, and those on hold. It cannot be undone. Later drafts are not affected.',
  ]);
}

/** A group's card keeps its ticks while the question waits, so the person may untick a destination before answering. */
async function decideUnlessLeftOut(context: ListenerContext, approver: Approver, decision: Pending, key: string) {
  if (decision.groupId && decision.action !== 'reject-all') {
    const leftOut = await readLeftOut(context.store, decision.groupId, `${context.bot.platform}:${approver.id}`);
    if (viewedIn(decision).some(({ id }) => leftOut.includes(id)))
      return refused('Nothing changed: you have since left out one of these destinations. Tap the card again.');
  }
  return decide(context, approver, decision, key);
}

/** The question's message then shows the outcome in place of its buttons. */
export async function answerConfirmation(
  context: ListenerContext,
  approver: Approver,
  tap: Tap,
  token: string,
  confirmed: boolean,
) {
  const { store, messenger } = context;
  const decision = await readPrompt<Pending>(store, token);
  if (!decision) return refused('That question has been answered.');
  const answer: Answer = confirmed
    ? await decideUnlessLeftOut(context, approver, decision, tap.key)
    : { kind: 'done', message: 'Cancelled. Nothing changed.' };
  await savePrompt(store, token);
  const { message } = tap;
  const outcome = textCard(cardLine(answer.message, messenger));
  if (message) await reply(context, (signal) => messenger.update(message, outcome, signal));
  return answer;
}
