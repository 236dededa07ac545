// Keeps one contact informed. It has adapters of its own and takes no lane, so no post waits for it and no pause stops it.
import { takeTurn } from '../../queues/notices.ts';
import type { HeldBot } from '../../shared/config/config.ts';
import { sha256 } from '../../shared/content-hash.ts';
import type { Outcome } from '../../shared/outcome.ts';
import { withDeadline } from '../deadline.ts';
import type { Post } from '../platforms/adapter.ts';
import { openAdapter } from '../platforms/open-adapter.ts';
import { troubleReporter, type WorkerContext } from '../role.ts';
import { Backlog } from './backlog.ts';
import { composeMessage } from './message.ts';
import type { Recipient } from './recipients.ts';

/** A notice twice is better than an escalation lost, and a platform that never confirms must not cause a flood. */
const MAX_UNCONFIRMED = 2;

export class Courier {
  private readonly context: WorkerContext;
  private readonly contact: string;
  private readonly reportTrouble: (cause: unknown) => void;
  private backlog: Backlog | undefined;
  /** Where the store's cursor stood at the last look. */
  private stored: string | undefined;
  private gatheringSince: number | undefined;
  private sentAt = 0;
  private retryAt = 0;
  private failures = 0;
  private unconfirmed = 0;
  /** Moves on when a bot fails: a person may have started only one of them. */
  private botIndex = 0;

  constructor(context: WorkerContext, contact: string) {
    this.context = context;
    this.contact = contact;
    this.reportTrouble = troubleReporter(context.log.child({ contact }), 'notifying was interrupted');
  }

  /** Looks for news, and sends it once the burst is over. Never throws. */
  async visit(recipient: Recipient, bots: HeldBot[], giveUp: AbortSignal): Promise<void> {
    const { hostLiveMs, owedMs } = this.context.store.windows;
    try {
      const backlog = Date.now() >= this.retryAt && (await this.turn(hostLiveMs));
      if (!backlog) return;
      const growing = await backlog.gather(recipient);
      const now = Date.now();
      this.gatheringSince = backlog.isEmpty ? undefined : (this.gatheringSince ?? now);
      if (this.gatheringSince === undefined) return;
      const burstIsOver = !growing || now - this.gatheringSince >= 4 * owedMs;
      if (backlog.isUrgent || (burstIsOver && now - this.sentAt >= owedMs)) {
        await this.tell(backlog, recipient, bots, giveUp);
      }
    } catch (error) {
      this.reportTrouble(error);
    }
  }

  /** Lets another host take over at once. */
  async leave(): Promise<void> {
    this.context.host.notice(`notify:${this.contact}`);
    await this.turn(0).catch(this.reportTrouble);
  }

  /** Saves the progress made, and answers with the backlog if the turn is this host's. */
  private async turn(leaseMs: number): Promise<Backlog | undefined> {
    const { store, host } = this.context;
    const progress = { from: this.stored, to: this.backlog?.cursor };
    const turn = await takeTurn(store, { contact: this.contact, host: host.id, leaseMs, ...progress });
    if (!turn) {
      // Whatever went wrong here, another host is writing to the contact now.
      if (leaseMs > 0) host.notice(`notify:${this.contact}`);
      return undefined;
    }
    this.stored = turn.cursor;
    if (this.backlog?.cursor !== turn.cursor) this.backlog = new Backlog(this.context, turn);
    return this.backlog;
  }

  private async tell(backlog: Backlog, recipient: Recipient, bots: HeldBot[], giveUp: AbortSignal): Promise<void> {
    const { store, config, host, log } = this.context;
    const { hostLiveMs, platformCallMs } = store.windows;
    const notices = await backlog.notices(recipient);
    if (notices.length === 0) return backlog.clear();
    if ((await this.turn(platformCallMs + hostLiveMs)) !== backlog || giveUp.aborted) return;

    const bot = bots[this.botIndex % bots.length] as HeldBot;
    // The same notices get the same id, by which Discord and mail programs drop a repeat.
    const itemId = `ntc_${sha256([this.contact, ...notices.map(({ row }) => row.id)].join(' ')).slice(0, 16)}`;
    const message = composeMessage(notices, config.current(), recipient.platform);
    const outcome = await this.send(
      bot,
      { itemId, revision: 1, part: 1, chatId: recipient.target, ...message },
      giveUp,
    );

    if (outcome.kind === 'sent') log.info({ contact: this.contact, notices: notices.length }, 'notified');
    else this.reportTrouble(outcome.cause);
    const problem = outcome.kind !== 'sent' && `could not notify ${this.contact}: ${outcome.cause}`;
    host.notice(`notify:${this.contact}`, problem ? { botKey: bot.key, message: problem } : undefined);

    if (outcome.kind === 'sent' || (outcome.kind === 'unknown' && ++this.unconfirmed >= MAX_UNCONFIRMED)) {
      backlog.clear();
      [this.sentAt, this.gatheringSince, this.failures, this.unconfirmed] = [Date.now(), undefined, 0, 0];
      await this.turn(hostLiveMs);
    } else {
      this.backOff(outcome, bots.length);
      // Another host may hold a bot that does get through.
      await this.turn(0);
    }
  }

  private async send(bot: HeldBot, post: Post, giveUp: AbortSignal): Promise<Outcome> {
    const adapter = await openAdapter(bot);
    return withDeadline(this.context.store.windows.platformCallMs, (deadline) =>
      adapter.send(post, AbortSignal.any([deadline, giveUp])),
    ).finally(() => adapter.close());
  }

  /** Every bot is tried before the wait grows. */
  private backOff(outcome: Exclude<Outcome, { kind: 'sent' }>, bots: number): void {
    const { reconcileMs, longestBackoffMs } = this.context.store.windows;
    const rounds = Math.floor(++this.failures / bots);
    const asked = outcome.kind === 'not_sent' ? (outcome.retryAfterMs ?? 0) : 0;
    if (outcome.kind !== 'unknown') this.botIndex++;
    this.retryAt = Date.now() + Math.max(asked, Math.min(reconcileMs * 2 ** rounds, longestBackoffMs));
  }
}
