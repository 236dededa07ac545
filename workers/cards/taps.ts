// A tap counts only if the card, drawn from the store now, would have that button.
import { setTimeout as sleep } from 'node:timers/promises';
import { oweCards } from '../../queues/cards/owed.ts';
import { adoptCard, type CardRecord, type Place, readCard } from '../../queues/cards/records.ts';
import { readItem, readRevision } from '../../queues/items.ts';
import { hasCode } from '../../shared/errors.ts';
import type { Item } from '../../shared/item.ts';
import { type CardAction, readButton } from './buttons.ts';
import { composeCard, spellOut } from './card.ts';
import {
  type Answer,
  type Desk,
  decide,
  isApprover,
  NOT_AN_APPROVER,
  type Person,
  refused,
  tooLate,
} from './decide.ts';
import { isAsking, type Question } from './questions.ts';
import { statusOf } from './status.ts';

const RECORD_WAITS_MS = [20, 80, 400, 1000];
const SPELT = /<U\+[0-9A-F]{4,6}>/g;

export interface Tap {
  person: Person;
  data: string;
  /** Absent when the platform does not say which message was tapped. */
  place: Place | undefined;
  key: string;
}

/** The button needs words first. `text` is the draft as the card shows it. */
export interface Ask {
  kind: 'ask';
  question: Question;
  item: Item;
  text: string;
}

type Tapped = Pick<CardRecord, 'round' | 'sender' | 'unfit'>;

async function textOf({ store }: Desk, seen: { id: string; revision: number }): Promise<string | undefined> {
  try {
    return (await readRevision(store, seen)).text;
  } catch (error) {
    if (hasCode(error, 'NOT_FOUND')) return undefined;
    throw error;
  }
}

/** For a card from Ethos, or one whose send got no answer. Only in an item's first round is its round beyond doubt. */
async function unrecorded({ store, bot }: Desk, item: Item, { person, place }: Tap) {
  const { id, revision, round } = item;
  let card: Tapped | undefined;
  if (round === 1) {
    card = { round };
    if (place) await adoptCard(store, { ...place, id, revision, round, bot: bot.key, user: person.id });
  } else if (place) {
    // A card is in the chat a moment before its sender can record it.
    for (const ms of RECORD_WAITS_MS) card ??= await sleep(ms).then(() => readCard(store, id, place));
  }
  return card;
}

async function press(desk: Desk, tap: Tap, action: CardAction, item: Item, text: string, card: Tapped | undefined) {
  if (card?.round !== item.round) return tooLate(item, item);
  const { id, revision, round } = item;
  const sender = card.sender ?? item.botKey;
  const subject = { item, revision, text, sender, status: statusOf(item), decides: true, unfit: card.unfit };
  const { draft, buttons } = composeCard(subject, desk.canvas, desk.config.current());
  if (!buttons.flat().some((offered) => offered.action === action)) {
    if (item.state !== 'awaiting_approval') return tooLate(item, item);
    return refused(draft ? 'That is not offered for this item.' : 'Too long to show here. Decide in the web UI.');
  }
  if (!isAsking(action)) return decide(desk, tap.person, { id, revision, round, action }, tap.key);
  return { kind: 'ask', question: { id, revision, round, action }, item, text: draft ?? '' } satisfies Ask;
}

export async function answerTap(desk: Desk, tap: Tap): Promise<Answer | Ask> {
  const { store, bot } = desk;
  if (!isApprover(desk, tap.person)) return NOT_AN_APPROVER;
  const button = readButton(tap.data);
  if (!button) return refused('That is not a button of this outbox.');
  const [item, text, recorded] = await Promise.all([
    readItem(store, button.id),
    textOf(desk, button),
    tap.place && readCard(store, button.id, tap.place),
  ]);
  if (item?.revision !== button.revision || text === undefined) return tooLate(item, button);
  const answer = await press(desk, tap, button.action, item, text, recorded ?? (await unrecorded(desk, item, tap)));
  if (!recorded) await oweCards(store, bot.key, item.id);
  return answer;
}

/** An approver's words, in answer to a button's question. */
export async function answerQuestion(desk: Desk, person: Person, question: Question, words: string, key: string) {
  if (!isApprover(desk, person)) return NOT_AN_APPROVER;
  if (question.action === 'edit') {
    // Copied from the card, the spelling of a hidden character would be posted as it stands.
    const before = (await textOf(desk, question)) ?? '';
    const spelt = new Set(spellOut(before.replace(SPELT, ''), desk.canvas).match(SPELT));
    const copied = words.match(SPELT)?.find((label) => spelt.has(label));
    if (copied) {
      return refused(`${copied} is only how the card spells a hidden character. Take it out, or edit in the web UI.`);
    }
  }
  return decide(desk, person, question, key, words);
}
