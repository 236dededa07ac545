import { readItems } from '../../queues/items.ts';
import { readRowsAfter, type Turn } from '../../queues/notices.ts';
import type { Outbox } from '../../queues/outbox.ts';
import type { AuditRow } from '../../shared/audit/row.ts';
import { LIMITS, MINUTE } from '../../shared/limits.ts';
import { isNews, type Notice, subscriptionOf, type Topic } from './notice.ts';
import type { Recipient } from './recipients.ts';

/** Reading stops here until they are sent, so that a contact who is unreachable for days costs no more memory. */
const MAX_NOTICES = 5000;
/** The turn is renewed between reads. */
const MAX_PAGES = 250;
const SHORT_NOTICE_MS = 5 * MINUTE;

type Lead = { topic: Topic; row: AuditRow };

/** What one contact has yet to be told. It is rebuilt from the cursor after a restart, or by another host. */
export class Backlog {
  /** The last row that the contact needs no word of. */
  cursor: string;
  private readTo: string;
  private readonly since: number;
  private readonly outbox: Outbox;
  /** One for each item, the latest. */
  private readonly leads = new Map<string, Lead>();

  constructor(outbox: Outbox, { cursor, since }: Turn) {
    this.outbox = outbox;
    this.cursor = cursor;
    this.readTo = cursor;
    this.since = since;
  }

  get isEmpty(): boolean {
    return this.leads.size === 0;
  }

  /** Whether something cannot wait for a burst to end. */
  get isUrgent(): boolean {
    return [...this.leads.values()].some(({ topic, row }) => {
      const isLastCall = topic === 'reminder' || topic === 'escalation';
      return topic === 'pause' || (isLastCall && (row.expiresAt ?? Infinity) - row.at < SHORT_NOTICE_MS);
    });
  }

  /** Reads on in the log. True if that brought news, or there is more to read. */
  async gather(recipient: Recipient): Promise<boolean> {
    const subscription = subscriptionOf(this.outbox.config.current(), recipient);
    const kinds = subscription.map(([code, state]) => [code, state] as const);
    let [grew, more] = [false, true];
    for (let pages = 0; more && pages < MAX_PAGES && this.leads.size < MAX_NOTICES; pages++) {
      const page = await readRowsAfter(this.outbox.store, this.readTo, kinds);
      const leads = page.rows.flatMap((row) => {
        const topic = subscription.find(([code, state]) => code === row.code && state === (row.state ?? ''))?.[2];
        return topic && row.at >= this.since ? [{ topic, row }] : [];
      });
      for (const { topic, row } of await this.newsAmong(leads, recipient)) {
        this.leads.set(row.itemId ?? row.id, { topic, row });
        grew = true;
      }
      [this.readTo, more] = [page.last, page.more];
    }
    if (this.isEmpty) this.clear();
    return grew || (more && this.leads.size < MAX_NOTICES);
  }

  /** The notices that still hold, with their items as they are now. */
  async notices(recipient: Recipient): Promise<Notice[]> {
    const leads = [...this.leads.values()];
    const notices: Notice[] = [];
    for (let start = 0; start < leads.length; start += LIMITS.pageItems) {
      notices.push(...(await this.newsAmong(leads.slice(start, start + LIMITS.pageItems), recipient)));
    }
    return notices;
  }

  /** The contact needs no word of anything read so far. */
  clear(): void {
    this.leads.clear();
    this.cursor = this.readTo;
  }

  private async newsAmong(leads: Lead[], recipient: Recipient): Promise<Notice[]> {
    const ids = leads.flatMap(({ row }) => row.itemId ?? []);
    const items = new Map((await readItems(this.outbox.store, ids)).map((item) => [item?.id, item]));
    const notices = leads.flatMap(({ topic, row }): Notice[] => {
      if (topic === 'pause') return [{ topic, row }];
      const item = items.get(row.itemId);
      return item ? [{ topic, row, item }] : [];
    });
    return notices.filter((notice) => isNews(this.outbox.config.current(), recipient, notice));
  }
}
