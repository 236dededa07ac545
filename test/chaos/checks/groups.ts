/** A decision on several items names itself in its reason, so its audit rows can be counted: one for each, or none. */
export function checkGroupDecision({ number, reason, size, result }, rows, report) {
  const taken = rows.filter(({ cause }) => cause?.endsWith(reason)).length;
  const possible = { acknowledged: [size], refused: [0], unknown: [0, size] }[result];
  if (!possible.includes(taken)) {
    report('half a group', { number }, `had a decision on ${size} items ${result}, and it was taken on ${taken}`);
  }
}

export function checkRefusedGroup(draft, report) {
  if (draft.refusedGroup && draft.items.length > 1) {
    report('half a group', draft, 'was refused for one destination, and stored for another');
  }
}
