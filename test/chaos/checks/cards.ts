/**
 * Each approval from a chat needs a tap on a card of its own, which had not been replaced when it was tapped. A tap for
 * several drafts approves them all.
 */
export function checkTaps(draft, drafts, report) {
  for (const revision of new Set(draft.approvedInChat)) {
    const live = draft.taps.filter((tap) => !tap.stale && tap.revision === revision);
    const approvals = draft.approvedInChat.filter((approved) => approved === revision);
    const isApproved = (id) => drafts.find((other) => other.id === id).approvedInChat.includes(revision);
    if (approvals.length > new Set(live.map(({ round }) => round)).size) {
      report('stale card', draft, `had revision ${revision} approved by a stale or a repeated tap`);
    } else if (!live.some(({ together }) => together.every(isApproved))) {
      report('half a group', draft, 'was approved by a tap that did not approve all that it was for');
    }
  }
}
