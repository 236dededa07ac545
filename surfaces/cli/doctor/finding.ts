export const AREAS = [
  'config',
  'redis',
  'storage',
  'network',
  'bots',
  'contacts',
  'targets',
  'reviewers',
  'fleet',
  'not gated',
] as const;

type Area = (typeof AREAS)[number];

/** An `error` is certain to stop a post or a notice. A `note` is a choice that the operator should know of. */
type Level = 'error' | 'warning' | 'note';

export type Finding =
  | { area: Area; level: 'ok'; message: string }
  | { area: Area; level: Level; message: string; fix: string; routine?: true };

export function findingsIn(area: Area) {
  const at =
    (level: Level) =>
    (message: string, fix: string): Finding => ({ area, level, message, fix });
  const ok = (message: string): Finding => ({ area, level: 'ok', message });
  /** A note that is true of a healthy set-up too, so the short report leaves it out. */
  const routine = (message: string, fix: string): Finding => ({ area, level: 'note', message, fix, routine: true });
  return { ok, error: at('error'), warning: at('warning'), note: at('note'), routine };
}
