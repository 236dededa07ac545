// The filters that the inbox and the audit page share. They live in the address, so Back and bookmarks keep them.

import { parseTime } from '../../../shared/time/parse.ts';
import { ZONE } from '../parts/time.tsx';

const FILTERS = ['q', 'target', 'decidedBy', 'state', 'since', 'until'] as const;

/** `since` and `until` are local days, such as 2027-03-05, and both are included. */
export type Search = { [Name in (typeof FILTERS)[number]]?: string | undefined };

export function searchIn(params: URLSearchParams): Search {
  return Object.fromEntries(FILTERS.map((name) => [name, params.get(name) || undefined]));
}

async function boundOf(day: string | undefined, purpose: 'since' | 'until') {
  if (!day) return undefined;
  const { at, problem } = await parseTime(day, { zone: ZONE, purpose });
  if (problem !== undefined) throw new Error(problem);
  // The API refuses a number this small, which it would take for seconds.
  return at < 1e11 ? 0 : at;
}

/** The filters as the API takes them. */
export async function asQuery<Filter extends Search>({ since, until, ...rest }: Filter) {
  const [from, to] = [await boundOf(since, 'since'), await boundOf(until, 'until')];
  return { ...rest, since: from, until: to };
}
