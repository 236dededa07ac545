// A run without a guard keeps to the traffic and the faults that the guard is there for, so that it needs few drafts.
// It has no story, fault or check that a full run lacks.

/** The share of a focused run's drafts that have its one kind of traffic. The rest are plain. */
const FOCUSED_SHARE = 0.7;

/** `focus` may name a kind of `traffic`, the `platform`, and the `faults` by how their names start. Absent in a full run. */
export function planOf(focus) {
  return {
    /** The share of drafts that have this kind of traffic, given its share in a full run. */
    shareOf: (traffic, usual) => (focus ? Number(focus.traffic === traffic) * FOCUSED_SHARE : usual),
    hasPlatform: (platform) => (focus?.platform ?? platform) === platform,
    hasFault: (name) => !focus || (focus.faults !== undefined && name.startsWith(focus.faults)),
    /** A small run spreads its drafts over this long. */
    shortestMs: focus ? 2000 : 15_000,
  };
}
