import { OWNERS } from '../inbox.ts';
import { SCALED } from '../windows.ts';

function noticesOf({ id }, topic, inbox) {
  return inbox.notices.filter((notice) => notice.topic === topic && (notice.hasMore || notice.ids.includes(id)));
}

/** Whether the owner knows of an item that waits for approval. */
export function isAnnounced(draft, item, inbox) {
  if (!(draft.platform in OWNERS)) {
    // A notice is only owed for a draft that no person has touched.
    return draft.actions.length > 0 || noticesOf(draft, 'New', inbox).some(({ time }) => time >= item.createdAt);
  }
  const cards = inbox.cards.get(draft.id) ?? [];
  if (inbox.tooLong.has(draft.id)) return true;
  if (cards.length > 0) return cards.some(({ revision, round }) => revision === item.revision && round === item.round);
  return inbox.summaries.some(({ token, personality }) => token === draft.token && personality === draft.personality);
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
