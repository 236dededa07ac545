// Approving a held draft and rejecting all of a personality's take a second tap, on a message of its own that says what
// will happen. What it confirms is kept in the store under a token, so that any host can take that tap.
import { randomBytes } from 'node:crypto';
import { readPrompt, readUsernames, savePrompt } from '../../queues/cards/records.ts';
import { countItems } from '../../queues/listing.ts';
import { plural } from '../../shared/describe.ts';
import type { Item } from '../../shared/model/item.ts';
import { WAITING_STATES } from '../../shared/model/life-cycle.ts';
import { confirmButtons, itemActionOf } from './buttons.ts';
import { textCard } from './card.ts';
import { type Answer, type Decision, decide, type ItemDecision, type Person, refused, type Tap } from './decide.ts';
import type { ListenerContext } from './messenger.ts';
import { reply } from './reply.ts';
import { cardLine } from './shown-text.ts';
import { withDisplayNames } from './status.ts';

async function ask(context: ListenerContext, person: Person, decision: Decision, label: string, lines: string[]) {
  const { store, messenger } = context;
  const token = randomBytes(12).toString('hex');
  await savePrompt(store, token, decision);
  const [header = '', ...notes] = lines.map((line) => cardLine(line, messenger));
  const card = { header, notes, buttons: [confirmButtons(token, label)] };
  const sent = await reply(context, (signal) => messenger.send(person.id, card, signal));
  if (!sent) return refused('The question could not be sent. Tap again.');
  return { kind: 'done', message: 'Nothing has changed yet. Confirm in the new message.' } satisfies Answer;
}

export async function confirmHeld(
  context: ListenerContext,
  person: Person,
  decision: ItemDecision,
  item: Item,
  about: string,
): Promise<Answer> {
  const { label, prompt } = itemActionOf(decision.action);
  const { submit = label, explanation = '' } = prompt(withDisplayNames(item, await readUsernames(context.store))) ?? {};
  return ask(context, person, decision, submit, [`${label} ${about}?`, explanation]);
}

export async function confirmRejectAll(context: ListenerContext, person: Person, personality: string): Promise<Answer> {
  const { store } = context;
  const [before, count] = await Promise.all([
    store.now(),
    countItems(store, { states: WAITING_STATES, personalities: [personality] }),
  ]);
  if (count === 0) return refused(`${personality} has nothing waiting.`);
  return ask(context, person, { action: 'reject-all', personality, before }, `Reject all ${count}`, [
    `Reject the ${plural(count, 'draft')} that ${personality} has waiting?`,
    'That includes those with a card, and those on hold. It cannot be undone. Later drafts are not affected.',
  ]);
}

/** The question's message then shows the outcome in place of its buttons. */
export async function answerConfirmation(context: ListenerContext, tap: Tap, token: string, confirmed: boolean) {
  const { store, messenger } = context;
  const decision = await readPrompt<Decision>(store, token);
  if (!decision) return refused('That question has been answered.');
  const answer: Answer = confirmed
    ? await decide(context, tap.person, decision, tap.key)
    : { kind: 'done', message: 'Cancelled. Nothing changed.' };
  await savePrompt(store, token);
  const { message } = tap;
  const outcome = textCard(cardLine(answer.message, messenger));
  if (message) await reply(context, (signal) => messenger.update(message, outcome, signal));
  return answer;
}
