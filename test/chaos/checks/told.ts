import { OWNERS } from '../inbox.ts';
import { SCALED } from '../windows.ts';

const CARDS_BEFORE_SUMMARY = 10;

function noticesOf({ id }, topic, inbox) {
  return inbox.notices.filter((notice) => notice.topic === topic && (notice.hasMore || notice.ids.includes(id)));
}

function hasCard({ item: { id, groupId, revision, round, updatedAt }, group = [id] }, inbox) {
  // A group's card does not say which round it is of, so it must have come since this one began.
  const showsIt = ({ places, time }) => places & (1 << group.indexOf(id)) && time >= updatedAt;
  return (
    group.some((member) => inbox.tooLong.has(member)) ||
    inbox.groupCards.get(groupId)?.some(showsIt) ||
    inbox.cards.get(id)?.some((card) => card.revision === revision && card.round === round)
  );
}

/** Of the drafts that wait for approval, each with its item, those that the owner knows nothing of. */
export function unannounced(waiting, inbox) {
  const poolOf = ({ token, personality }) => `${token} ${personality}`;
  function cardsIn(pool) {
    const shown = waiting.filter((draft) => poolOf(draft) === pool && !draft.item.hold && hasCard(draft, inbox));
    return new Set(shown.map(({ item }) => item.groupId ?? item.id)).size;
  }
  // A summary stands for the rest of a personality's drafts only behind a full set of cards.
  const summarised = [...new Set(inbox.summaries.map(poolOf))].filter((pool) => cardsIn(pool) >= CARDS_BEFORE_SUMMARY);
  return waiting.filter((draft) => {
    const { item } = draft;
    if (draft.platform in OWNERS) return !hasCard(draft, inbox) && (item.hold || !summarised.includes(poolOf(draft)));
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
