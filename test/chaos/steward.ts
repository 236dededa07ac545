// The person who watches the outbox: retries what failed, and answers for some of what is unconfirmed.
import { MAX_REDELIVERIES } from '../../shared/limits.ts';
import { act } from './drafts.ts';
import { markOf } from './texts.ts';

function hasArrived(standIn, draft, item) {
  const marks = standIn.posts.filter((post) => post.chatId === draft.chat).map((post) => markOf(post.text));
  const parts = new Set(marks.filter((mark) => mark.draft === draft.number).map((mark) => mark.position));
  return parts.size > item.partsSent;
}

function answerFor(standIn, draft, item, random) {
  if (hasArrived(standIn, draft, item) && random.chance(0.6)) return 'delivered';
  // A person's resend does not wait for Slack's history, so its duplicate would be the person's doing.
  return draft.platform === 'slack' || random.chance(0.2) ? 'abandon' : 'resend';
}

/** Attends to the items once, and returns those that the outbox still has work to do on. */
export async function attend({ person, standIns, history }, random) {
  const items = await person.all('list', 'items', { state: 'failed,unconfirmed' });
  const drafts = new Map(history.drafts.map((draft) => [draft.id, draft]));
  const unfinished = items.map(async (item) => {
    const draft = drafts.get(item.id);
    if (!draft) return [];
    const seen = { revision: item.revision, round: item.round };
    if (item.state === 'failed') await act(person, draft, 'retry', seen);
    else if (item.resend) return [item];
    else if (draft.attended) await act(person, draft, answerFor(standIns[draft.platform], draft, item, random), seen);
    else {
      const { answer } = await person.ask('show', { id: item.id });
      const redeliveries = answer?.attempts.filter((one) => one.resend === 'redelivery' && one.outcome === 'unknown');
      // The ledger has done all that it may, and the item says so.
      if (redeliveries?.length >= MAX_REDELIVERIES) return [];
    }
    return [item];
  });
  return (await Promise.all(unfinished)).flat();
}
