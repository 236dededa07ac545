function covers({ personality, bot, target }, draft) {
  if (personality) return personality === draft.personality;
  if (bot) return bot === draft.bot;
  return !target || target === `${draft.platform}:${draft.chat}`;
}

/** Between a pause's answer and its resume no attempt opens, and only those that were open reach a platform. */
export function checkPauses(drafts, pauses, report) {
  for (const pause of pauses) {
    const during = (time) => time > pause.from && time < pause.to;
    for (const draft of drafts.filter((one) => covers(pause, one))) {
      const listed = pause.open.includes(draft.id) ? 1 : 0;
      // A frozen host's attempt is already unknown, so it is not listed, and its call may still come.
      const unknown = draft.doubts.filter(({ flaggedAt }) => flaggedAt <= pause.from).length;
      if (draft.attempts.some(({ at }) => during(at))) report('paused', draft, 'had an attempt opened during a pause');
      else if (draft.calls.filter(({ time }) => during(time)).length > listed + unknown) {
        report('paused', draft, 'reached the platform during a pause that had not listed it');
      }
    }
  }
}
