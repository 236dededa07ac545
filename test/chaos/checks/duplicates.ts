/** A host that is frozen after its last check makes its call when it thaws, and no read-back can see that coming. */
function thawedLate({ id }, copy, freezes) {
  return freezes.some(({ calling, thawedAt }) => calling.includes(id) && copy.time >= thawedAt);
}

/** Telegram's read-back cannot recognise a photo or an album. A draft with files is one part in a Telegram chat. */
export function isReadBack({ platform, inChannel, files = [] }) {
  const isRecognisable = files.length <= 1 && !files.some(({ name }) => name.endsWith('.png'));
  return platform === 'slack' || (inChannel && isRecognisable);
}

export function checkDuplicates(draft, freezes, report) {
  const resends = draft.actions.filter(({ action, result }) => action === 'resend' && result !== 'refused').length;
  const allowed = 1 + resends;
  const resent = draft.attempts.filter(({ isResend, unsent }) => isResend && !unsent).map(({ part }) => part);
  for (const part of new Set(resent)) {
    const count = resent.filter((one) => one === part).length;
    if (count > allowed) report('duplicate', draft, `had part ${part} resent ${count} times, ${resends} by a person`);
  }
  for (const [index, [first, ...extras]] of draft.parts.entries()) {
    const doubts = draft.doubts.filter(({ part }) => part === index + 1);
    const fault = (copy, earlier) => {
      if (doubts.filter(({ flaggedAt }) => flaggedAt <= copy.time).length <= earlier) return 'with no unknown attempt';
      if (!draft.item?.possibleDuplicate) return 'and the item does not say so';
      if (earlier >= allowed) return 'more often than the ledger may';
      const again = draft.attempts.filter(({ part, isResend }) => isResend && part === index + 1);
      if (again.some(({ at }) => at > first.statusTakenAt)) return "after the first copy's status had arrived";
      if (!isReadBack(draft)) return false;
      if (draft.inChannel) return 'in a Telegram channel that could be read back';
      return !thawedLate(draft, copy, freezes) && 'on Slack, outside a freeze';
    };
    const why = extras.map(fault).find(Boolean);
    if (why) report('duplicate', draft, `part ${index + 1} was posted again ${why}`);
  }
}
