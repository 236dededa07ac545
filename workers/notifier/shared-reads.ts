// What the contacts read in one round of checks. They mostly stand at the same place in the audit log, so each page of
// it, and the items that its rows name, come from Redis once for all of them.
import { compareIds } from '../../queues/audit/entry.ts';
import { addLabels, type CardItem, readCardItems } from '../../queues/cards/items.ts';
import { readRowsAfter } from '../../queues/notices.ts';
import type { Store } from '../../queues/store.ts';
import type { AuditRow } from '../../shared/audit/row.ts';
import type { Config } from '../../shared/config/config.ts';
import { subscriptionOf } from './notice.ts';
import type { Recipient } from './recipients.ts';

type Page = Awaited<ReturnType<typeof readRowsAfter>>;
type ItemsById = Map<string | undefined, CardItem | undefined>;

export type SharedReads = ReturnType<typeof sharedReads>;

export async function readItemsOf(store: Store, rows: AuditRow[]): Promise<ItemsById> {
  const ids = rows.flatMap(({ itemId }) => itemId ?? []);
  const items = await readCardItems(store, ids);
  await addLabels(store, items);
  return new Map(items.map((item) => [item?.id, item]));
}

function once<Value>(reads: Map<string, Value>, key: string, read: () => Value): Value {
  if (!reads.has(key)) reads.set(key, read());
  return reads.get(key) as Value;
}

export function sharedReads(store: Store, config: Config, recipients: Recipient[]) {
  const codes = [...new Set(recipients.flatMap((one) => subscriptionOf(config, one).map(([code]) => code)))];
  const pageReads = new Map<string, Promise<Page>>();
  const itemReads = new Map<string, Promise<ItemsById>>();
  const pages: (Page & { after: string })[] = [];

  /** A cursor inside a known page gets the rest of that page, which brings its contact back in step with the others. */
  async function readPage(after: string): Promise<Page> {
    const around = pages.find((page) => compareIds(after, page.last) < 0 && compareIds(page.after, after) < 0);
    if (around) return { ...around, rows: around.rows.filter(({ id }) => compareIds(id, after) > 0) };
    const page = await readRowsAfter(store, after, codes);
    pages.push({ ...page, after });
    return page;
  }

  return {
    /** By the config that chose the rows, even if it has changed since. */
    subscriptionOf: (recipient: Recipient) => subscriptionOf(config, recipient),
    rowsAfter: (cursor: string) => once(pageReads, cursor, () => readPage(cursor)),
    /** Shared by row and not by item, so that an item is never older than the row that it is judged with. */
    itemsOf: (rows: AuditRow[]) => once(itemReads, rows.map(({ id }) => id).join(), () => readItemsOf(store, rows)),
  };
}
