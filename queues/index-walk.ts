// Walks the state indexes in the order of a list: waiting items first, so that newer finished ones never hide them, and
// then by time. That time is when a sent item was sent, when a scheduled one is due, and when any other was created.
import { badCursor } from '../shared/api/pages.ts';
import { type State, WAITING_STATES } from '../shared/model/life-cycle.ts';
import { canonicalTarget } from '../shared/model/target.ts';
import type { Needle } from '../shared/text/search.ts';
import type { Store } from './store.ts';

/** A search reads at most this many entries, and scans at most this many bytes, in one script: a few milliseconds' work. */
const SEARCH_STRETCH = 2000;
const SEARCH_BYTES = 5_000_000;

/** What the indexes can select by. */
export interface Filter {
  states: readonly State[];
  /** Approved items that wait for their time have an index of their own. This takes only them, or leaves them out. */
  scheduled?: boolean | undefined;
  personalities?: readonly string[] | undefined;
  bot?: string | undefined;
  target?: string | undefined;
}

export interface Walk extends Filter {
  order?: 'oldest' | 'newest' | undefined;
  /** Epoch milliseconds: from `since`, and before `until`. */
  since?: number | undefined;
  until?: number | undefined;
  cursor?: string | undefined;
  /** What the stored item, and its current revision, must hold. */
  needles?: { item: Needle[]; text: Needle[] } | undefined;
}

export interface Place {
  /** 1 for waiting items, which come first. */
  rank: number;
  /** Microseconds. */
  order: number;
  id: string;
}

/** What lua/page.lua answers. */
interface Stretch {
  groups?: { entries: string; to?: string }[];
  searchedBytes: number;
}

export const cursorOf = ({ rank, order, id }: Place) => `${rank}.${order}.${id}`;

function parseCursor(cursor: string): Place {
  const [, rank, order, id] = /^([01])\.(\d{1,16})\.([\w-]+)$/.exec(cursor) ?? [];
  if (!id) throw badCursor();
  return { rank: Number(rank), order: Number(order), id };
}

/** A filter as lua/parts/indexes.lua takes it. */
export function forScript({ states, scheduled, personalities, bot, target }: Filter) {
  const isScheduledToo = states.includes('approved') && scheduled !== false;
  return {
    states: [...(scheduled ? [] : states), ...(isScheduledToo ? ['scheduled'] : [])],
    personalities,
    bot: bot || undefined,
    target: target ? canonicalTarget(target) : undefined,
  };
}

/**
 * Yields the places of about `count` entries at a time, in order. `rest` is where the walk would go on, and is absent
 * at its end. A search may yield no place at all for a stretch.
 */
export async function* walkIndexes(
  store: Store,
  walk: Walk,
  count: number,
): AsyncGenerator<{ places: Place[]; rest?: Place }> {
  const { needles } = walk;
  const ascending = walk.order === 'oldest';
  const sign = ascending ? 1 : -1;
  const compare = (a: Place, b: Place) =>
    b.rank - a.rank || sign * (a.order - b.order || Number(a.id > b.id) - Number(a.id < b.id));
  const bounds = [
    walk.since === undefined ? '-inf' : `${walk.since}000`,
    walk.until === undefined ? '+inf' : `(${walk.until}000`,
  ];
  const [first, last] = ascending ? bounds : bounds.reverse();
  const filter = forScript(walk);
  const rankOf = (state: string) => Number(WAITING_STATES.includes(state as State));

  let after = walk.cursor ? parseCursor(walk.cursor) : undefined;
  let stretch = count;
  for (;;) {
    const start = after;
    const groups = [1, 0]
      .filter((rank) => rank <= (start?.rank ?? 1))
      .map((rank) => ({
        rank,
        states: filter.states.filter((state) => rankOf(state) === rank),
        from: start?.rank === rank ? String(start.order) : first,
        to: last,
      }));
    const args = { filter, groups, ascending, count: stretch, needles: stretch > 1 ? needles : undefined };
    const answer = await store.query<Stretch>('page', { ...args, maxBytes: SEARCH_BYTES });
    if (!answer.groups) {
      stretch = Math.ceil(stretch / 4);
      continue;
    }
    // Aims below the limit on bytes, since a stretch that passes it is read again.
    const growth = Math.min(2, (0.75 * SEARCH_BYTES) / answer.searchedBytes);
    if (needles) stretch = Math.min(Math.ceil(growth * stretch), SEARCH_STRETCH);

    after = undefined;
    const places = answer.groups.flatMap(({ entries, to }, index) => {
      const rank = groups[index]?.rank ?? 0;
      // Just past the stretch, and ahead of every id that has that order.
      if (to) after = { rank, order: Number(to) + sign, id: ascending ? '0' : 'z' };
      return [...entries.matchAll(/(\S+) (\S+)/g)].map(([, id = '', order]) => ({ rank, order: Number(order), id }));
    });
    yield { places: places.filter((place) => !start || compare(start, place) < 0).sort(compare), rest: after };
    if (!after) return;
  }
}
