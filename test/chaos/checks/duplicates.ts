/** A host that is frozen after its last check makes its call when it thaws, and no read-back can see that coming. */
function thawedLate({ id }, copy, freezes) {
  return freezes.some(({ calling, thawedAt }) => calling.includes(id) && copy.time >= thawedAt);
}

export function checkDuplicates(draft, freezes, report) {
  const resends = draft.actions.filter(({ action, result }) => action === 'resend' && result !== 'refused').length;
  const allowed = 1 + resends;
  const resent = draft.attempts.filter(({ isResend, unsent }) => isResend && !unsent).map(({ part }) => part);
  for (const part of new Set(resent)) {
    const count = resent.filter((one) => one === part).length;
    if (count > allowed) report('duplicate', draft, `had part ${part} resent ${count} times, ${resends} by a person`);
  }
  for (const [index, [, ...extras]] of draft.parts.entries()) {
    const doubts = draft.doubts.filter(({ part }) => part === index + 1);
    const fault = (copy, earlier) => {
      if (doubts.filter(({ flaggedAt }) => flaggedAt <= copy.time).length <= earlier) return 'with no unknown attempt';
      if (!draft.item?.possibleDuplicate) return 'and the item does not say so';
      if (earlier >= allowed) return 'more often than the ledger may';
      if (draft.inChannel) return 'in a Telegram channel';
      return draft.platform === 'slack' && !thawedLate(draft, copy, freezes) && 'on Slack, outside a freeze';
    };
    const why = extras.map(fault).find(Boolean);
    if (why) report('duplicate', draft, `part ${index + 1} was posted again ${why}`);
  }
}
