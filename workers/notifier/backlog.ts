import type { NoticeCursor } from '../../queues/notices.ts';
import type { AuditRow } from '../../shared/audit/row.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { RosterContext } from '../follow-roster.ts';
import { isRelevant, type Notice, type Topic } from './notice.ts';
import type { Recipient } from './recipients.ts';
import { readItemsOf, type SharedReads } from './shared-reads.ts';

/** Reading stops here until they are sent, so that a contact who is unreachable for days costs no more memory. */
const MAX_NOTICES = 5000;
/** The lease is renewed between reads. */
const MAX_PAGES = 250;

type Entry = { topic: Topic; row: AuditRow };

/** What one contact has yet to be told. It is rebuilt from the cursor after a restart, or by another host. */
export class Backlog {
  /** The last audit row that is dealt with for this contact. */
  cursor: string;
  private readTo: string;
  private readonly since: number;
  private readonly context: RosterContext;
  /** One for each item, the latest. */
  private readonly entries = new Map<string, Entry>();
  /** Added since `gather` last returned. It is a field so that a read which fails halfway loses none. */
  private readonly unreported: Notice[] = [];

  constructor(context: RosterContext, { cursor, since }: NoticeCursor) {
    this.context = context;
    this.cursor = cursor;
    this.readTo = cursor;
    this.since = since;
  }

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  get isFull(): boolean {
    return this.entries.size >= MAX_NOTICES;
  }

  /** Reads on in the log, and returns the notices that this added. `more` is true if it stopped short of the end. */
  async gather(recipient: Recipient, reads: SharedReads): Promise<{ added: Notice[]; more: boolean }> {
    const subscription = reads.subscriptionOf(recipient);
    let more = true;
    for (let pages = 0; more && pages < MAX_PAGES && !this.isFull; pages++) {
      const page = await reads.rowsAfter(this.readTo);
      const entries = page.rows.flatMap((row) => {
        const topic = subscription.find(([code, state]) => code === row.code && state === (row.state ?? ''))?.[2];
        return topic && row.at >= this.since ? [{ topic, row }] : [];
      });
      for (const notice of await this.stillRelevant(entries, recipient, reads.itemsOf)) {
        this.entries.set(notice.row.itemId ?? notice.row.id, { topic: notice.topic, row: notice.row });
        this.unreported.push(notice);
      }
      [this.readTo, more] = [page.last, page.more];
    }
    if (this.isEmpty) this.clear();
    return { added: this.unreported.splice(0), more: more && !this.isFull };
  }

  /** The notices that still hold, with their items as they are now. */
  async notices(recipient: Recipient): Promise<Notice[]> {
    const entries = [...this.entries.values()];
    const notices: Notice[] = [];
    const itemsOf = (rows: AuditRow[]) => readItemsOf(this.context.store, rows);
    for (let start = 0; start < entries.length; start += LIMITS.pageItems) {
      notices.push(...(await this.stillRelevant(entries.slice(start, start + LIMITS.pageItems), recipient, itemsOf)));
    }
    return notices;
  }

  /** Marks everything read so far as dealt with. */
  clear(): void {
    this.entries.clear();
    this.cursor = this.readTo;
  }

  private async stillRelevant(
    entries: Entry[],
    recipient: Recipient,
    itemsOf: SharedReads['itemsOf'],
  ): Promise<Notice[]> {
    if (entries.length === 0) return [];
    const [items, roster] = await Promise.all([itemsOf(entries.map(({ row }) => row)), this.context.roster.read()]);
    const notices = entries.flatMap(({ topic, row }): Notice[] => {
      if (topic === 'pause') return [{ topic, row }];
      const item = items.get(row.itemId);
      return item ? [{ topic, row, item }] : [];
    });
    return notices.filter((notice) => isRelevant(this.context.config.current(), roster, recipient, notice));
  }
}
