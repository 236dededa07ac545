// The actions on a sent post. Each answers with a new item, which needs its own approval.
import { FACTS } from '../platforms/facts.ts';
import type { Item } from './item.ts';
import { confirmation, type ItemAction } from './item-action.ts';

/** The platform's rules, if the item is a post that can be amended now. */
function amendmentRules({ platform, receipt, amends, amended, openAmendment }: Item) {
  const isUnsent = amended?.kind === 'deletion' && !amended.partly;
  return platform === 'tool' || !receipt || amends || openAmendment || isUnsent
    ? undefined
    : FACTS[platform].amendments;
}

function canCorrect(item: Item): boolean {
  const rules = amendmentRules(item);
  // A post that took one call and has files has no text but their caption.
  const isOnlyCaption = item.attachments !== undefined && item.parts === 1;
  return item.state === 'sent' && rules !== undefined && (!isOnlyCaption || rules.captions !== undefined);
}

function canUnsend(item: Item, _: string[], now = Date.now()): boolean {
  const rules = amendmentRules(item);
  const isInTime = !rules?.deleteWithinMs || now < (item.sentAt ?? item.updatedAt) + rules.deleteWithinMs;
  return rules !== undefined && isInTime && (item.state === 'sent' || item.state === 'abandoned');
}

export const AMEND_ACTIONS: Record<'correct' | 'unsend', ItemAction> = {
  correct: {
    label: 'Correct',
    key: 'p',
    publishes: true,
    participle: 'corrected',
    done: 'Correction proposed, as a new item.',
    isOffered: canCorrect,
    prompt: () => ({
      kind: 'text',
      question: 'The corrected text',
      explanation: 'This makes a new item, which needs approval as a post to this chat would. Files stay as they are.',
      submit: 'Propose correction',
    }),
    call: (api, { id, idempotencyKey }, { text = '', fields }) =>
      api.amend({ id, idempotencyKey, body: text, format: fields?.format }),
  },
  unsend: {
    label: 'Unsend',
    key: 'u',
    publishes: true,
    participle: 'unsent',
    done: 'Deletion proposed, as a new item.',
    isOffered: canUnsend,
    prompt: () =>
      confirmation(
        'Propose deletion',
        'This makes a new item, which needs approval as a post to this chat would.',
        'It deletes every message and file of the post.',
      ),
    call: (api, { id, idempotencyKey }) => api.amend({ id, idempotencyKey, delete: true }),
  },
};
