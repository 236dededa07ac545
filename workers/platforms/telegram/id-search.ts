// Chooses which of a channel's message ids to look at next. Ids rise with time, so the post is just above the last
// message that came before its attempt, unless others posted or it was slow to land.

/** What is known of one id. */
export type Sighting =
  /** Another message, from before the attempt or from after its start. */
  | { kind: 'earlier' | 'later' }
  /** Another message, whose date cannot be read: a service message, or one that is itself a forward. */
  | { kind: 'undated' }
  /** It has the post's text, and was posted after the attempt began and no later than `postedBy`. */
  | { kind: 'match'; postedBy: number }
  | { kind: 'deleted' }
  /** Not there `at` that time, and above every id known to exist, so the post may yet take it. */
  | { kind: 'unused'; at: number; beforeResend: boolean }
  | { kind: 'unanswered'; at: number; tries: number };

export type Sightings = Map<number, Sighting>;

export function idsOf(sightings: Sightings, ...kinds: Sighting['kind'][]): number[] {
  return [...sightings].flatMap(([id, { kind }]) => (kinds.includes(kind) ? [id] : [])).sort((a, b) => a - b);
}

export function highestExisting(sightings: Sightings): number {
  return idsOf(sightings, 'earlier', 'later', 'undated', 'match').at(-1) ?? 0;
}

export interface SearchBounds {
  /** The highest id known to be earlier without a look, or 0. */
  start: number;
  /** The lowest id known to be later without a look, if any. */
  end: number | undefined;
  /** Ids just below `start` that the post may have, if an attempt that began before it landed after it. */
  below: number[];
  /** How many ids to try above the highest that is known to exist. */
  pastEnd: number;
  /** Whether an id that was unused is worth another look. */
  isStale(sighting: Extract<Sighting, { kind: 'unused' }>): boolean;
}

function firstIn(from: number, to: number, matches: (id: number) => boolean): number | undefined {
  for (let id = from; id <= to; id++) if (matches(id)) return id;
  return undefined;
}

/** Nothing means that no id is worth a look for now. */
export function nextId(
  sightings: Sightings,
  { start, end, below, pastEnd, isStale }: SearchBounds,
): number | undefined {
  const isUnseen = (id: number) => (sightings.get(id)?.kind ?? 'unanswered') === 'unanswered';
  const floor = idsOf(sightings, 'earlier').at(-1) ?? 0;
  const ceiling = idsOf(sightings, 'later', 'match', 'unused').find((id) => id > floor);

  // Others may have posted any number of times since the last receipt, so the step grows until it passes the attempt.
  if (ceiling === undefined) {
    const travelled = floor - start;
    return firstIn(floor + Math.max(1, travelled < 4 ? travelled : 3 * travelled), Number.POSITIVE_INFINITY, isUnseen);
  }

  // The post is most often next to a receipt. Failing that, each look halves the range.
  const middle = Math.floor((floor + ceiling) / 2);
  const likely =
    [start + 1, (end ?? 0) - 1].find((id) => id > floor && id < ceiling && isUnseen(id)) ??
    firstIn(middle, ceiling - 1, isUnseen) ??
    firstIn(floor + 1, middle, isUnseen) ??
    below.find(isUnseen);
  if (likely !== undefined) return likely;

  // What is left: ids that were unused before, and those that a slow post may have taken after later messages.
  return firstIn(floor + 1, highestExisting(sightings) + pastEnd, (id) => {
    const sighting = sightings.get(id);
    return sighting?.kind === 'unused' ? isStale(sighting) : isUnseen(id);
  });
}
