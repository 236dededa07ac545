import { MAX_REDELIVERIES } from '../../../shared/limits.ts';

/** A host that is frozen after its last check makes its call when it thaws, and no read-back can see that coming. */
function thawedLate({ id }, copy, freezes) {
  return freezes.some(({ calling, thawedAt }) => calling.includes(id) && copy.time >= thawedAt);
}

export function checkDuplicates(draft, freezes, report) {
  const resends = draft.actions.filter(({ action, result }) => action === 'resend' && result !== 'refused').length;
  for (const [index, [, ...extras]] of draft.parts.entries()) {
    const doubts = draft.doubts.filter(({ part }) => part === index + 1);
    const fault = (copy, earlier) => {
      if (doubts.filter(({ flaggedAt }) => flaggedAt <= copy.time).length <= earlier) return 'with no unknown attempt';
      if (!draft.item?.possibleDuplicate) return 'and the item does not say so';
      if (earlier >= MAX_REDELIVERIES + resends) return 'more often than the ledger may';
      return draft.platform === 'slack' && !thawedLate(draft, copy, freezes) && 'on Slack, outside a freeze';
    };
    const why = extras.map(fault).find(Boolean);
    if (why) report('duplicate', draft, `part ${index + 1} was posted again ${why}`);
  }
}
