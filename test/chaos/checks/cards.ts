/** Each approval from a chat needs a tap on a card of its own, which had not been replaced when it was tapped. */
export function checkTaps(draft, report) {
  for (const revision of new Set(draft.approvedInChat)) {
    const live = draft.taps.filter((tap) => !tap.stale && tap.revision === revision);
    const approvals = draft.approvedInChat.filter((approved) => approved === revision);
    if (approvals.length > new Set(live.map(({ round }) => round)).size) {
      report('stale card', draft, `had revision ${revision} approved by a stale or a repeated tap`);
    }
  }
}
