import { isOwnersChat } from '../inbox.ts';
import { markOf, textOf } from '../texts.ts';
import { checkApproval } from './approval.ts';

const EDITS = /^(?:editMessage(?:Text|Caption)?|chat\.update)$/;
const DELETIONS = /^(?:deleteMessage|chat\.delete|files\.delete)$/;

function isAbout({ chatId, token, body }, post) {
  if (token !== post.token) return false;
  if (body.file) return String(post.request.body.files).includes(`"${body.file}"`);
  return chatId === post.chatId && String(body.message_id ?? body.ts) === post.messageId;
}

/** A correction deletes the text messages that it has no words for. Any other deletion must be an unsending's. */
function deleterOf(post, amendments) {
  const [correction, deletion] = ['correction', 'deletion'].map((kind) => amendments.find((one) => one.kind === kind));
  const isLeftOver = markOf(post.text).position > 0 && !post.files && correction?.item;
  return isLeftOver && (correction.item.state !== 'rejected' || !deletion) ? correction : deletion;
}

/** Adds each edit and deletion that a platform was asked for to the calls of the amendment that must answer for it. */
export function gatherChanges(drafts, standIns, report) {
  const amendments = drafts.filter(({ amends }) => amends);
  for (const [platform, { requests, posts }] of Object.entries(standIns)) {
    for (const request of requests.filter(({ chatId }) => !isOwnersChat(chatId))) {
      const isEdit = EDITS.test(request.method);
      if (!isEdit && !DELETIONS.test(request.method)) continue;
      const post = posts.find((one) => isAbout(request, one));
      const original = drafts.find(({ messages }) => messages.includes(post));
      const own = amendments.filter(({ amends }) => amends === original?.id);
      const mark = markOf(JSON.stringify(request.body));
      const amendment = isEdit ? own.find(({ number }) => number === mark.draft) : post && deleterOf(post, own);
      if (amendment) amendment.calls.push({ wording: mark.wording, time: request.time });
      else report('unapproved change', original, `had a ${request.method} on ${platform} that nobody proposed`);
    }
  }
}

export function checkAmendment(amendment, drafts, report) {
  const { item, proposed, calls, kind } = amendment;
  if (!item && proposed.result === 'acknowledged')
    report('lost', amendment, 'was acknowledged and is not in the outbox');
  if (proposed.result === 'refused' && (item || calls.length > 0))
    report('unapproved change', amendment, 'was refused');
  if (!item && drafts.some((other) => other.number === amendment.number && other.item))
    report('half a group', amendment, 'was stored for only some of its posts');
  checkApproval(amendment, (found, ...rest) => report(found === 'unapproved' ? 'unapproved change' : found, ...rest));
  if (item?.state !== 'sent') return;

  const original = drafts.find(({ id }) => id === amendment.amends);
  const deletion = drafts.find((other) => other.amends === original.id && other.kind === 'deletion');
  if (kind === 'correction' && deletion?.calls.length > 0) return;
  if (original.item.amended?.id !== item.id) report('lost', amendment, 'is "sent", and its original does not say so');
  // A copy that has no receipt cannot be found.
  if (original.parts.some((copies) => copies.length > 1)) return;
  const left = original.messages.filter(({ textNow }) => textNow !== undefined).map(({ textNow }) => textNow);
  const isDone =
    kind === 'deletion'
      ? left.length === 0
      : left.join('').trim() === item.text && item.text === textOf(amendment.number, markOf(item.text).wording, 3);
  if (!isDone) report('lost', amendment, `is "sent", and the chat shows ${JSON.stringify(left).slice(0, 80)}`);
}
