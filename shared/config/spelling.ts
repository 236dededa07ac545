/** A key without the differences that mean nothing: `Outbound-Policy`, `outboundPolicy` and `outbound_policy` are one. */
export function folded(key: string): string {
  return key.toLowerCase().replace(/[\s_-]/g, '');
}

/** Whether at most `slips` added, dropped, changed or swapped letters turn one word into the other. */
export function isNear(typed: string, meant: string, slips: number): boolean {
  if (typed === meant) return true;
  if (slips === 0 || Math.abs(typed.length - meant.length) > slips) return false;
  let same = 0;
  while (typed[same] === meant[same]) same++;
  const near = (a: number, b: number) => isNear(typed.slice(same + a), meant.slice(same + b), slips - 1);
  const swapped = typed[same] === meant[same + 1] && typed[same + 1] === meant[same];
  return near(1, 1) || near(1, 0) || near(0, 1) || (swapped && near(2, 2));
}

export function nearest(typed: string, choices: readonly string[], slips = 2): string | undefined {
  const word = folded(typed);
  for (let allowed = 0; allowed <= slips; allowed++) {
    const choice = choices.find((meant) => isNear(word, folded(meant), allowed));
    if (choice !== undefined) return choice;
  }
  return undefined;
}

export function didYouMean(choice: string | undefined): string {
  return choice === undefined ? '' : ` Did you mean "${choice}"?`;
}
