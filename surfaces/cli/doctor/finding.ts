export const AREAS = [
  'config',
  'redis',
  'network',
  'bots',
  'contacts',
  'targets',
  'reviewers',
  'fleet',
  'not gated',
] as const;

export type Area = (typeof AREAS)[number];

/** An `error` is certain to stop a post or a notice. A `note` is a choice that the operator should know of. */
export type Level = 'error' | 'warning' | 'note';

export type Finding =
  { area: Area; level: 'ok'; message: string } | { area: Area; level: Level; message: string; fix: string };

export function findingsIn(area: Area) {
  const at =
    (level: Level) =>
    (message: string, fix: string): Finding => ({ area, level, message, fix });
  const ok = (message: string): Finding => ({ area, level: 'ok', message });
  return { ok, error: at('error'), warning: at('warning'), note: at('note') };
}

/** A fix gets pasted into a shell, and an agent chooses the names of its tools and targets. */
export function shellWord(word: string): string {
  return /^[\w.:@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
