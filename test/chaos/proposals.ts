import { textOf } from './texts.ts';

export const newRecord = () => ({ revision: 1, round: 1, wordings: 0, requests: 0, actions: [], taps: [] });

/** A formatted draft has its first word in bold. */
export function bodyOf({ number, words, files }, wording) {
  const text = textOf(number, wording, words);
  return files ? text.replace(/\S+/, '**$&**') : text;
}

export function proposalOf(draft) {
  return {
    personality: draft.personality,
    platform: draft.platform,
    bot: draft.bot,
    target: draft.chat,
    subject: draft.platform === 'email' ? 'News' : undefined,
    body: bodyOf(draft, 0),
    format: draft.files && 'markdown',
    attachments: draft.files?.map(({ id }) => ({ id })),
    sendAt: draft.sendAt,
    idempotencyKey: `draft-${draft.number}`,
  };
}

/** Returns false if the fleet was so slow that the draft's time had passed before it was taken. */
export async function propose({ agent, history }, draft) {
  history.drafts.push(draft);
  const { answer, start, end } = await agent.ask('propose', proposalOf(draft)).catch((error) => {
    draft.missedItsTime = /^sendAt: .* has passed/.test(error.message);
    if (!draft.missedItsTime) throw error;
    return {};
  });
  if (draft.missedItsTime) return false;
  if (!answer) throw new Error(`Draft ${draft.number} was refused.`);
  Object.assign(draft, { id: answer.item.id, proposed: { start, end } });
  return true;
}
