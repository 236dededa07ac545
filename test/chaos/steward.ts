// The person who watches the outbox: retries what failed, and answers for some of what is unconfirmed.
import { act } from './actions.ts';
import { isReadBack } from './checks/duplicates.ts';
import { mendFile } from './files.ts';
import { markOfPost } from './texts.ts';

function hasArrived(standIn, draft, item) {
  // An album is several messages and one part.
  const calls = new Map(standIn.posts.filter((post) => post.chatId === draft.chat).map((post) => [post.request, post]));
  const marks = [...calls.values()].map(markOfPost);
  const parts = new Set(marks.filter((mark) => mark.draft === draft.number).map((mark) => mark.position));
  return parts.size > item.partsSent;
}

function answerFor(standIn, draft, item, random) {
  if (draft.amends) return 'resend';
  if (hasArrived(standIn, draft, item) && random.chance(0.6)) return 'delivered';
  // A person's resend does not wait for a read-back, so its second copy would be the person's doing.
  return isReadBack(draft) || random.chance(0.2) ? 'abandon' : 'resend';
}

/** Attends to the items once, and returns them. */
export async function attend(fleet, random) {
  const { person, standIns, history } = fleet;
  const items = await person.all('list', 'items', { state: 'failed,unconfirmed' });
  const drafts = new Map(history.drafts.map((draft) => [draft.id, draft]));
  const answers = items.map(async (item) => {
    if (item.kind === 'tool_call') return person.ask('resolve', { id: item.id, outcome: 'abandon' });
    const draft = drafts.get(item.id);
    if (!draft || item.resend) return undefined;
    const seen = { revision: item.revision, round: item.round };
    if (item.failureReason?.includes('SHA-256')) await mendFile(fleet, draft);
    if (item.state === 'failed') return act(person, draft, 'retry', seen);
    const goesByItself = item.resendAt || item.resendsOnceTold;
    if (goesByItself && !draft.attended) return undefined;
    return act(person, draft, answerFor(standIns[draft.platform], draft, item, random), seen);
  });
  await Promise.all(answers);
  return items;
}
