import type { Warning } from '../model/warning.ts';

/** Something that a platform does to text. Patterns run on whole drafts, so each must take linear time. */
export interface Alteration extends Warning {
  /** A getter if it has Unicode classes, since looking them up would slow the start of every command. */
  readonly pattern: RegExp;
}

export function alterationsIn(text: string, alterations: readonly Alteration[]): Warning[] {
  return alterations.filter(({ pattern }) => pattern.test(text)).map(({ code, message }) => ({ code, message }));
}

/** Space at either end. One final line break is how files end, and no reader misses it. */
export const PADDED = /^[ \t\r\n]|[ \t](?:\r?\n)?$|\n\r?\n$/;

export function codePointsIn(text: string): number {
  let count = 0;
  for (const _ of text) count++;
  return count;
}
