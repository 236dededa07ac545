// What a platform's listener calls when a person taps a button or writes to the bot.

import { readCardItem, readCardRevision } from '../../queues/cards/items.ts';
import { markCardsPending } from '../../queues/cards/lanes.ts';
import { answerPairing } from '../../queues/cards/pairing.ts';
import { adoptCard, type CardRecord, readCard, readPreamble, type Seen } from '../../queues/cards/records.ts';
import { destinationOf } from '../../shared/describe.ts';
import { hasCode } from '../../shared/errors.ts';
import { type ItemButton, itemActionOf, readButton, wordsPrompt } from './buttons.ts';
import { composeCard } from './card.ts';
import { answerConfirmation, confirmHeld, confirmRejectAll } from './confirm.ts';
import {
  type Answer,
  decide,
  ITEM_GONE,
  type ItemDecision,
  isApprover,
  NOT_AN_APPROVER,
  type Person,
  refused,
  type Tap,
  tooLate,
} from './decide.ts';
import type { CardContext, ListenerContext } from './messenger.ts';
import { spellOut } from './shown-text.ts';
import { statusOf } from './status.ts';
import { imagesOf } from './wording.ts';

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
  /** The source is Markdown, so it is not what the card shows. */
  isFormatted?: boolean;
}

type TappedCard = Pick<CardRecord, 'round' | 'sender' | 'cuts' | 'unfit'>;

function findRevision({ store }: CardContext, seen: Seen) {
  return readCardRevision(store, seen).catch((error) => {
    if (hasCode(error, 'NOT_FOUND')) return undefined;
    throw error;
  });
}

/** A card from Ethos has no record, nor has one whose send got no answer. Its button then says which round it is of. */
async function adopt({ store, bot }: CardContext, { person, message }: Tap, { id, revision, round }: Seen) {
  const unsent = { id, revision, round, bot: bot.key, user: person.id };
  const preamble = await readPreamble(store, unsent);
  const card = { ...unsent, cuts: preamble?.remaining === 0 ? preamble.cuts : undefined };
  if (message) await adoptCard(store, { ...card, ...message });
  await markCardsPending(store, bot.key, id);
  return card;
}

/** A tap counts only if the card, drawn from the store now, would have that button. */
async function tapItem(context: ListenerContext, tap: Tap, button: ItemButton): Promise<Answer | Ask> {
  const { store, config, messenger } = context;
  const { action, id, revision } = button;
  const [item, stored, recorded] = await Promise.all([
    readCardItem(store, id),
    findRevision(context, button),
    tap.message && readCard(store, id, tap.message),
  ]);
  if (item?.revision !== revision || !stored) return tooLate(item, button);
  if (button.round > item.round) return tooLate(item, item);
  const { round, sender = item.botKey, cuts, unfit }: TappedCard = recorded ?? (await adopt(context, tap, button));
  if (round !== item.round) return tooLate(item, item);

  const content = { item, revision, stored, sender, status: statusOf(item), isCurrent: true, cuts, unfit };
  const { draft, buttons } = composeCard(content, messenger, config.current());
  if (!buttons.flat().some((offered) => offered.action === action)) {
    if (item.state !== 'awaiting_approval') return tooLate(item, item);
    if (draft) return refused('That is not offered for this item.');
    const problem = imagesOf(stored.source).length > 0 ? 'Not all of it could be shown' : 'Too long to show';
    return refused(`${problem} here. Decide in the web UI.`);
  }
  const decision = { id, revision, round, action };
  const { label: title, publishes } = itemActionOf(action);
  const about = `${id}, revision ${revision}, for ${destinationOf(item)}`;
  const prompt = wordsPrompt(action, item);
  if (prompt) {
    const { text, format } = stored.source;
    const source = prompt.kind === 'text' && { draft: spellOut(text, messenger), isFormatted: format === 'markdown' };
    return { ...prompt, ...source, kind: 'ask', decision, title, about };
  }
  if (item.hold && publishes) return confirmHeld(context, tap.person, decision, item, about);
  return decide(context, tap.person, decision, tap.key);
}

/** Throws if the store cannot be reached. */
export async function answerTap(context: ListenerContext, tap: Tap): Promise<Answer | Ask> {
  if (!isApprover(context, tap.person)) return NOT_AN_APPROVER;
  const button = readButton(tap.data);
  switch (button?.kind) {
    case 'item':
      return tapItem(context, tap, button);
    case 'reject-all': {
      const example = await readCardItem(context.store, button.id);
      return example ? confirmRejectAll(context, tap.person, example.personalityId) : ITEM_GONE;
    }
    case 'confirmation':
      return answerConfirmation(context, tap, button.token, button.confirmed);
    case undefined:
      return refused('That is not a button of this outbox.');
  }
}

/** An approver's words, in answer to a button's question. */
export async function answerQuestion(
  context: CardContext,
  person: Person,
  decision: ItemDecision,
  words: string,
  key: string,
): Promise<Answer> {
  if (!isApprover(context, person)) return NOT_AN_APPROVER;
  if (decision.action === 'edit') {
    // Copied from the card, the spelling of a hidden character would be posted as it stands.
    const before = (await findRevision(context, decision))?.source.text ?? '';
    const spelt = new Set(spellOut(before.replace(SPELT, ''), context.messenger).match(SPELT));
    const copied = words.match(SPELT)?.find((label) => spelt.has(label));
    if (copied) {
      return refused(`${copied} is only how the card spells a hidden character. Take it out, or edit in the web UI.`);
    }
  }
  return decide(context, person, decision, key, words);
}

/** What to write back, if a direct message holds the code of an open `ethos pair`. */
export async function answerPairingCode({ store, bot }: CardContext, user: string, text: string) {
  const paired = await answerPairing(store, bot.platform, text, user);
  return paired ? `Your user id is ${user}. The terminal shows the line to add to config.yaml.` : undefined;
}
