// The owner decides a draft on its card, through the Telegram and Slack stand-ins.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../fleet/until.ts';
import { act } from './actions.ts';
import { OWNERS } from './inbox.ts';

/** In a full run each approver has a backlog of cards, often of over ten seconds. */
const CARD_PATIENCE_MS = 20_000;
const ANSWER_PATIENCE_MS = 4000;

/** `tap` uses the newest card, and the other taps the first. Any other action goes through the API. */
const STORIES = [
  ['tap'],
  ['tap twice'],
  ['tap twice', 'revoke', 'replay'],
  ['tap', 'revoke', 'tap the first'],
  ['approve', 'revoke', 'tap the first'],
  ['approve', 'revoke', 'tap the first', 'tap'],
  ['edit', 'tap the first'],
  ['edit', 'tap the first', 'tap'],
  ['edit', 'edit', 'tap'],
  ...Array(3).fill(['hold', 'tap the first']),
  ['hold', 'tap'],
];

const isOlder = (card, draft) => card.revision < draft.revision || card.round < draft.round;

export function press({ standIns, slackPeople }, platform, post, data, key) {
  const answered =
    platform === 'slack'
      ? slackPeople.click({ id: OWNERS.slack }, post, data, key)
      : standIns.telegram.tap({ id: Number(OWNERS.telegram) }, post, data, key).toast;
  return Promise.race([answered, sleep(ANSWER_PATIENCE_MS)]);
}

/**
 * Taps a card's Approve button. `shown` has each draft that the button is for, with the revision and round that the card
 * shows of it. The platform does not say what came of a tap, so it may have applied at any later time, or never.
 */
export async function tapApprove(fleet, { post, approve, wording }, shown, key) {
  const [{ draft: first }] = shown;
  key ??= `tap-${first.id}-${++first.requests}`;
  const stale = shown.some((seen) => isOlder(seen, seen.draft));
  const together = shown.map(({ draft }) => draft.id);
  for (const { draft, revision, round } of shown) {
    const isRepeat = draft.taps.some((tap) => !tap.stale && tap.revision === revision && tap.round === round);
    draft.taps.push({ revision, round, stale, key, together });
    if (!stale && !isRepeat) {
      draft.actions.push({ action: 'approve', revision, wording, result: 'unknown', start: Date.now() });
    }
  }
  await press(fleet, first.platform, post, approve, key);
  const question = fleet.inbox.questions.get(first.id);
  if (fleet.inbox.questions.delete(first.id))
    await press(fleet, first.platform, question.post, question.confirm, `${key}-yes`);
}

const tap = (fleet, draft, card, key) => tapApprove(fleet, card, [{ ...card, draft }], key);

/** A card that is slow to come is no finding here. The checker asks at the end whether anyone was left untold. */
export const awaitCard = (find) => until('a card', find, CARD_PATIENCE_MS).catch(() => undefined);

function currentCard({ inbox }, draft) {
  return awaitCard(() => inbox.cards.get(draft.id)?.find((card) => card.approve && !isOlder(card, draft)));
}

export async function decideOnCards(fleet, draft, random) {
  const first = await currentCard(fleet, draft);
  for (const step of first ? random.pick(STORIES) : ['approve']) {
    if (step === 'tap') {
      const card = await currentCard(fleet, draft);
      if (card) await tap(fleet, draft, card);
    } else if (step === 'tap twice') await Promise.all([tap(fleet, draft, first), tap(fleet, draft, first)]);
    else if (step === 'tap the first') await tap(fleet, draft, first);
    else if (step === 'replay') await tap(fleet, draft, first, draft.taps[0].key);
    else await act(fleet.person, draft, step, { revision: draft.revision }, { impatient: random.chance(0.2) });
  }
}
