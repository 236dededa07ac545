// Commands that a message tells the reader to run.
import type { PauseScope } from '../../shared/fleet.ts';

/** Advice gets pasted into a shell, and an agent chooses the names of its tools and targets. */
export function shellWord(word: string): string {
  return /^[\w.:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function resumeAdvice({ personality, bot, target }: PauseScope): string {
  const flags = Object.entries({ personality, bot, target }).flatMap(([flag, value]) =>
    value ? [`--${flag}`, shellWord(value)] : [],
  );
  return ['ethos resume', ...flags].join(' ');
}
