import { OutboxError } from '../errors.ts';
import { LIMITS } from '../limits.ts';

interface Paged {
  nextCursor: string | null;
}

export function badCursor(): OutboxError {
  return new OutboxError('INVALID_INPUT', 'cursor: pass the nextCursor of the previous page, unchanged.');
}

/** Only a missing cursor ends the pages: a filtered one may be short, or empty, with more to come. */
export async function* pagesOf<Page extends Paged>(
  read: (cursor: string | undefined) => Promise<Page>,
): AsyncGenerator<Page> {
  let cursor: string | undefined;
  do {
    const page = await read(cursor);
    yield page;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

/** The first `most` entries, however many pages they lie on. */
export async function readUpTo<Page extends Paged, Entry>(
  most: number,
  read: (place: { limit: number; cursor: string | undefined }) => Promise<Page>,
  entriesOf: (page: Page) => Entry[],
): Promise<{ entries: Entry[]; more: boolean }> {
  const entries: Entry[] = [];
  const room = () => Math.min(most - entries.length, LIMITS.pageItems);
  for await (const page of pagesOf((cursor) => read({ limit: room(), cursor }))) {
    entries.push(...entriesOf(page));
    if (entries.length >= most) return { entries, more: page.nextCursor !== null };
  }
  return { entries, more: false };
}
