// The owner decides a draft on its card, through the Telegram and Slack stand-ins.
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../fleet/until.ts';
import { act } from './actions.ts';
import { OWNERS } from './inbox.ts';

const CARD_PATIENCE_MS = 10_000;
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

function press({ standIns, slackPeople }, platform, post, data, key) {
  const answered =
    platform === 'slack'
      ? slackPeople.click({ id: OWNERS.slack }, post, data, key)
      : standIns.telegram.tap({ id: Number(OWNERS.telegram) }, post, data, key).toast;
  return Promise.race([answered, sleep(ANSWER_PATIENCE_MS)]);
}

/** The platform does not say what came of a tap, so it may have applied at any later time, or never. */
async function tap(fleet, draft, card, key = `tap-${draft.number}-${++draft.requests}`) {
  const { revision, round, wording } = card;
  const stale = isOlder(card, draft);
  const isRepeat = draft.taps.some((earlier) => earlier.revision === revision && earlier.round === round);
  draft.taps.push({ revision, round, stale, key });
  if (!stale && !isRepeat) {
    draft.actions.push({ action: 'approve', revision, wording, result: 'unknown', start: Date.now() });
  }
  await press(fleet, draft.platform, card.post, card.approve, key);
  const question = fleet.inbox.questions.get(draft.id);
  if (fleet.inbox.questions.delete(draft.id))
    await press(fleet, draft.platform, question.post, question.confirm, `${key}-yes`);
}

/** A card that is slow to come is no finding here. The checker asks at the end whether anyone was left untold. */
function currentCard({ inbox }, draft) {
  const find = () => inbox.cards.get(draft.id)?.find((card) => card.approve && !isOlder(card, draft));
  return until('a card', find, CARD_PATIENCE_MS).catch(() => undefined);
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
