// What a platform's listener calls when a person taps a button or writes to the bot.

import { readCardItem } from '../../queues/cards/items.ts';
import { markCardsPending } from '../../queues/cards/lanes.ts';
import { answerPairing } from '../../queues/cards/pairing.ts';
import { setLeftOut } from '../../queues/cards/records.ts';
import { findRevisions, readRevision } from '../../queues/items.ts';
import { maySee } from '../../shared/principal.ts';
import { type Approver, approverOf } from './approver.ts';
import { type GroupData, type ItemData, readData } from './button-data.ts';
import { BUTTONS, CARD_ACTIONS, type CardAction, itemActionOf, LEAVE_OUT, PUT_BACK, wordsPrompt } from './buttons.ts';
import { answerConfirmation, confirmOrDecide, confirmRejectAll } from './confirm.ts';
import type { Member } from './content.ts';
import { type Answer, decide, ITEM_GONE, type ItemDecision, NOT_AN_APPROVER, refused, type Tap } from './decide.ts';
import type { CardContext, ListenerContext } from './messenger.ts';
import { cardLine, spellOut } from './shown-text.ts';
import { isSeveral, readSubject, type Several, seenOf, subjectOf } from './subject.ts';
import { findTapped } from './tapped-card.ts';
import { aboutLine } from './wording.ts';

const NOT_A_BUTTON = refused('That is not a button of this outbox.');
const NOT_THEIRS = refused('You may not decide for that personality.');
const NAME_A_PERSON = 'To ask a person, who alone can then lift it, start with their name and a colon.';
const SPELT = /<U\+[0-9A-F]{4,6}>/g;

/** The button needs words first. The listener asks for them in its platform's way, then calls `answerQuestion`. */
export interface Ask {
  kind: 'ask';
  decision: ItemDecision;
  title: string;
  /** Names the item. */
  about: string;
  question: string;
  explanation: string;
  submit: string;
  /** For an edit: the draft's source, with its hidden characters spelt out. */
  draft?: string | undefined;
  /** Set if the source is not what the card shows. */
  readAs?: 'Markdown' | 'JSON' | undefined;
}

async function toggle({ store, bot }: CardContext, { id }: Approver, { item }: Member, isLeftOut: boolean) {
  await setLeftOut(store, subjectOf(item), `${bot.platform}:${id}`, item.id, isLeftOut);
  await markCardsPending(store, bot.key, item.id);
  return { kind: 'done', message: isLeftOut ? 'Left out. It goes on waiting.' : 'Put back.' } satisfies Answer;
}

/** A post that has been corrected reads as its correction does. */
async function currentSource({ store }: CardContext, { item: { amended }, stored }: Member) {
  const correction = amended?.kind === 'correction' && (await readCardItem(store, amended.id));
  return (correction ? await readRevision(store, correction) : stored).source;
}

function decisionOn([first, ...others]: Several<Member>, action: CardAction): ItemDecision {
  const viewedOf = (member: Member) => ({ ...seenOf(member), contentHash: member.stored.hash });
  return { action, ...viewedOf(first), others: others.length > 0 ? others.map(viewedOf) : undefined };
}

async function tapCard(
  context: ListenerContext,
  approver: Approver,
  tap: Tap,
  button: ItemData | GroupData,
): Promise<Answer | Ask> {
  const { store, messenger } = context;
  const action = CARD_ACTIONS.find((known) => BUTTONS[known].code === button.code);
  if (!action && ![LEAVE_OUT, PUT_BACK].includes(button.code)) return NOT_A_BUTTON;
  const items = await readSubject(store, button.id);
  if (!isSeveral(items)) return ITEM_GONE;
  if (!maySee(approver.principal, items[0].personalityId)) return NOT_THEIRS;
  const tapped = await findTapped(context, tap, items, button);
  if ('message' in tapped) return tapped;
  const { members, reader } = tapped;
  if (!action) return toggle(context, approver, members[0], button.code === LEAVE_OUT);

  const [{ item }] = members;
  const decision = decisionOn(members, action);
  const prompt = wordsPrompt(action, item, reader);
  if (!prompt) return confirmOrDecide(context, approver, decision, tapped, tap.key);
  const { text, format } = await currentSource(context, members[0]);
  const readAs = item.kind === 'tool_call' ? 'JSON' : format === 'markdown' ? 'Markdown' : undefined;
  const source: Partial<Ask> = prompt.kind === 'text' ? { draft: spellOut(text, messenger), readAs } : {};
  const explanation = action === 'hold' ? `${prompt.explanation} ${NAME_A_PERSON}` : prompt.explanation;
  const title = itemActionOf(action).label;
  return {
    ...prompt,
    ...source,
    kind: 'ask',
    explanation,
    decision,
    title,
    about: cardLine(aboutLine(members), messenger),
  };
}

/** Throws if the store cannot be reached. */
export async function answerTap(context: ListenerContext, tap: Tap): Promise<Answer | Ask> {
  const approver = await approverOf(context, tap.user);
  if (!approver) return NOT_AN_APPROVER;
  const button = readData(tap.data);
  switch (button?.kind) {
    case 'item':
    case 'group':
      return tapCard(context, approver, tap, button);
    case 'reject-all': {
      const example = await readCardItem(context.store, button.id);
      if (!example) return ITEM_GONE;
      const { personalityId } = example;
      return maySee(approver.principal, personalityId)
        ? confirmRejectAll(context, approver, personalityId)
        : NOT_THEIRS;
    }
    case 'confirmation':
      return answerConfirmation(context, approver, tap, button.token, button.confirmed);
    case undefined:
      return NOT_A_BUTTON;
  }
}

/** The words replace a post's text, so they are taken exactly as typed. */
export const takesDraft = ({ action }: ItemDecision) => action === 'edit' || action === 'correct';

/** An approver's words, in answer to a button's question. */
export async function answerQuestion(
  context: CardContext,
  approver: Approver,
  decision: ItemDecision,
  words: string,
  key: string,
): Promise<Answer> {
  if (takesDraft(decision)) {
    // Copied from the card, the spelling of a hidden character would be posted as it stands.
    const before = (await findRevisions(context.store, [decision]))[0]?.source.text ?? '';
    const spelt = new Set(spellOut(before.replace(SPELT, ''), context.messenger).match(SPELT));
    const copied = words.match(SPELT)?.find((label) => spelt.has(label));
    if (copied) {
      return refused(`${copied} is only how the card spells a hidden character. Take it out, or edit in the web UI.`);
    }
  }
  return decide(context, approver, decision, key, words);
}

/** What to write back, if a direct message holds the code of an open `ethos pair`. */
export async function answerPairingCode({ store, bot }: CardContext, user: string, text: string) {
  const paired = await answerPairing(store, bot.platform, text, user);
  return paired ? `Your user id is ${user}. The terminal says what comes next.` : undefined;
}
