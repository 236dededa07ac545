import { OWNERS } from '../inbox.ts';
import { SCALED } from '../windows.ts';

const CARDS_BEFORE_SUMMARY = 10;

function noticesOf({ id }, topic, inbox) {
  return inbox.notices.filter((notice) => notice.topic === topic && (notice.hasMore || notice.ids.includes(id)));
}

function hasCard({ id, revision, round }, inbox) {
  return (
    inbox.tooLong.has(id) || inbox.cards.get(id)?.some((card) => card.revision === revision && card.round === round)
  );
}

/** Of the drafts that wait for approval, each with its item, those that the owner knows nothing of. */
export function unannounced(waiting, inbox) {
  const groupOf = ({ token, personality }) => `${token} ${personality}`;
  const cardsIn = (group) =>
    waiting.filter((draft) => groupOf(draft) === group && !draft.item.hold && hasCard(draft.item, inbox)).length;
  // A summary stands for the rest of a personality's drafts only behind a full set of cards.
  const summarised = [...new Set(inbox.summaries.map(groupOf))].filter(
    (group) => cardsIn(group) >= CARDS_BEFORE_SUMMARY,
  );
  return waiting.filter((draft) => {
    const { item } = draft;
    if (draft.platform in OWNERS) return !hasCard(item, inbox) && (item.hold || !summarised.includes(groupOf(draft)));
    // A notice is only owed for a draft that no person has touched.
    return draft.actions.length === 0 && !noticesOf(draft, 'New', inbox).some(({ time }) => time >= item.createdAt);
  });
}

/** A part goes again by itself only once a card or a notice has said that it is unconfirmed, and the wait has passed. */
export function checkToldBeforeResend(draft, inbox, report) {
  if (draft.actions.some(({ action, result }) => action === 'resend' && result !== 'refused')) return;
  for (const resend of draft.attempts.filter(({ isResend }) => isResend)) {
    const since = draft.doubts.find(({ part }) => part === resend.part)?.at;
    const cards = inbox.cards.get(draft.id)?.filter(({ isUnconfirmed }) => isUnconfirmed) ?? [];
    const messages = [...cards, ...noticesOf(draft, 'Unconfirmed', inbox)];
    if (!messages.some(({ time }) => time >= since && time + SCALED.silenceMs <= resend.at)) {
      return report('untold', draft, `had part ${resend.part} resent before a person had had time to answer`);
    }
  }
}
