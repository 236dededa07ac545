// Keeps one contact informed. It has adapters of its own and takes no lane, so no post waits for it and no pause stops it.
import { type Lease, releaseLease, takeLease } from '../../queues/lease.ts';
import { recordTold } from '../../queues/ledger.ts';
import { syncCursor } from '../../queues/notices.ts';
import { backOffMs } from '../../shared/back-off.ts';
import type { HeldBot } from '../../shared/config/config.ts';
import { sha256 } from '../../shared/content-hash.ts';
import type { Outcome } from '../../shared/model/outcome.ts';
import type { Post } from '../../shared/model/post.ts';
import { carriesCards } from '../cards/routing.ts';
import { withDeadline } from '../deadline.ts';
import type { RosterContext } from '../follow-roster.ts';
import { openAdapter } from '../platforms/open-adapter.ts';
import { troubleReporter } from '../role.ts';
import { Backlog } from './backlog.ts';
import { Batching } from './batching.ts';
import { composeMessage } from './message.ts';
import type { Recipient } from './recipients.ts';
import type { SharedReads } from './shared-reads.ts';

/** A notice twice is better than an escalation lost, and a platform that never confirms must not cause a flood. */
const MAX_UNANSWERED = 2;
/** A resend waits until its notice is known to have arrived, so that notice gets more tries. */
const MAX_UNANSWERED_BEFORE_RESEND = 6;

export class ContactNotifier {
  private readonly context: RosterContext;
  private readonly contact: string;
  /** One host at a time writes to a contact. */
  private readonly lease: Lease;
  private readonly batching: Batching;
  private readonly reportError: (cause: unknown) => void;
  private backlog: Backlog | undefined;
  /** Where the store's cursor stood when it was last read. */
  private storedCursor: string | undefined;
  private retryAt = 0;
  private failures = 0;
  private unanswered = 0;
  /** Moves on when a bot fails: a person may have started only one of them. */
  private botIndex = 0;

  constructor(context: RosterContext, contact: string) {
    this.context = context;
    this.contact = contact;
    this.lease = { name: `notices:${contact}`, holder: context.host.id };
    this.batching = new Batching(context.store.windows);
    this.reportError = troubleReporter(context.log.child({ contact }), 'notifying was interrupted');
  }

  /** Reads new audit rows, and sends a message if one is due. True if nothing is left to tell. Never throws. */
  async check(recipient: Recipient, bots: HeldBot[], reads: SharedReads, giveUp: AbortSignal): Promise<boolean> {
    try {
      const backlog = Date.now() >= this.retryAt && (await this.acquire(this.context.store.windows.hostLiveMs));
      if (!backlog) return false;
      if (backlog.isEmpty) this.batching.clear();
      const { added, more } = await backlog.gather(recipient, reads);
      this.batching.add(added, more, Date.now());
      if (this.batching.isDue(Date.now(), backlog.isFull)) await this.notify(backlog, recipient, bots, giveUp);
      return backlog.isEmpty && !more;
    } catch (error) {
      this.reportError(error);
      return false;
    }
  }

  /** Lets another host take over at once. */
  async stop(): Promise<void> {
    this.context.host.notice(`notify:${this.contact}`);
    await this.release().catch(this.reportError);
  }

  /** Stores this host's progress. If another host has moved the cursor, the backlog starts again from there. */
  private async saveProgress(): Promise<Backlog> {
    const move = { from: this.storedCursor, to: this.backlog?.cursor };
    const stored = await syncCursor(this.context.store, this.contact, move);
    this.storedCursor = stored.cursor;
    if (this.backlog?.cursor !== stored.cursor) this.backlog = new Backlog(this.context, stored);
    return this.backlog;
  }

  /** The backlog, unless another host has the lease. */
  private async acquire(leaseMs: number): Promise<Backlog | undefined> {
    const held = await takeLease(this.context.store, this.lease, leaseMs);
    const backlog = await this.saveProgress();
    // Whatever went wrong here, another host is writing to the contact now.
    if (!held) this.context.host.notice(`notify:${this.contact}`);
    return held ? backlog : undefined;
  }

  private async release(): Promise<void> {
    await this.saveProgress();
    await releaseLease(this.context.store, this.lease);
  }

  private async notify(backlog: Backlog, recipient: Recipient, bots: HeldBot[], giveUp: AbortSignal): Promise<void> {
    const { store, config, roster, host, log } = this.context;
    const { hostLiveMs, platformCallMs } = store.windows;
    const notices = await backlog.notices(recipient);
    if (notices.length === 0) return backlog.clear();
    if ((await this.acquire(platformCallMs + hostLiveMs)) !== backlog || giveUp.aborted) return;

    const bot = bots[this.botIndex % bots.length] as HeldBot;
    // The same notices get the same id, by which some platforms drop a repeat.
    const itemId = `ntc_${sha256([this.contact, ...notices.map(({ row }) => row.id)].join(' ')).slice(0, 16)}`;
    const hearsCommands =
      notices.some(({ topic }) => topic === 'escalation') && carriesCards(config.current(), bot, roster.current());
    const message = composeMessage(notices, config.current(), recipient.platform, hearsCommands);
    const post = { itemId, revision: 1, part: 1, chatId: recipient.target, ...message };
    const outcome = await this.send(bot, post, giveUp);

    if (outcome.kind === 'sent') log.info({ contact: this.contact, notices: notices.length }, 'notified');
    else this.reportError(outcome.cause);
    const problem = outcome.kind !== 'sent' && `could not notify ${this.contact}: ${outcome.cause}`;
    host.notice(`notify:${this.contact}`, problem ? { botKey: bot.key, message: problem } : undefined);

    for (const notice of outcome.kind === 'sent' ? notices : []) {
      if (notice.topic === 'unconfirmed') await recordTold(store, notice.item);
    }
    const tries = notices.some((notice) => notice.topic === 'unconfirmed' && notice.item.resendsOnceTold)
      ? MAX_UNANSWERED_BEFORE_RESEND
      : MAX_UNANSWERED;
    if (outcome.kind === 'sent' || (outcome.kind === 'unknown' && ++this.unanswered >= tries)) {
      backlog.clear();
      this.batching.recordSent(Date.now());
      [this.failures, this.unanswered] = [0, 0];
      await this.acquire(hostLiveMs);
    } else {
      this.backOff(outcome, bots.length);
      // Another host may hold a bot that does get through.
      await this.release();
    }
  }

  private async send(bot: HeldBot, post: Post, giveUp: AbortSignal): Promise<Outcome> {
    const adapter = await openAdapter(bot);
    return withDeadline(this.context.store.windows.platformCallMs, (deadline) =>
      adapter.sendNotice(post, AbortSignal.any([deadline, giveUp])),
    ).finally(() => adapter.close());
  }

  /** Every bot is tried before the wait grows. The first wait outlasts a check, which gives other hosts their chance. */
  private backOff(outcome: Exclude<Outcome, { kind: 'sent' }>, bots: number): void {
    const { reconcileMs, longestBackoffMs } = this.context.store.windows;
    const waitMs = backOffMs(Math.ceil(++this.failures / bots), { firstBackoffMs: 2 * reconcileMs, longestBackoffMs });
    const askedMs = outcome.kind === 'not_sent' ? (outcome.retryAfterMs ?? 0) : 0;
    if (outcome.kind !== 'unknown') this.botIndex++;
    this.retryAt = Date.now() + Math.max(askedMs, waitMs);
  }
}
