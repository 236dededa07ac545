// Decides when a contact's next message is due. Each personality is timed separately, so that one which floods the
// outbox neither delays another's notices nor sends the contact a message for every few drafts.
import { MINUTE, type Windows } from '../../shared/limits.ts';
import { type Notice, personalityOf } from './notice.ts';

/** A reminder or an escalation with less than this left is urgent. */
const NEAR_DEADLINE_MS = 5 * MINUTE;
/** A source that has caused this many recent messages is slowed down. */
const MESSAGES_BEFORE_SLOWING = 10;

/** A source's notices that are not sent yet. */
interface Burst {
  startedAt: number;
  /** The last check found more of them. */
  growing: boolean;
  urgent: boolean;
}

/** A personality's failures are a source of their own, so that they never wait because of its drafts. */
function sourceOf(notice: Notice): string {
  const isFailure = notice.topic === 'failed' || notice.topic === 'unconfirmed';
  return `${personalityOf(notice)}:${isFailure}`;
}

export class Batching {
  /** The least time between two messages. The other durations are multiples of it. */
  private readonly gapMs: number;
  private readonly bursts = new Map<string, Burst>();
  /** When each source caused its recent messages. */
  private readonly caused = new Map<string, number[]>();
  private hasPause = false;
  private sentAt = 0;

  constructor({ rewakeMs }: Pick<Windows, 'rewakeMs'>) {
    this.gapMs = rewakeMs;
  }

  /** Takes what one check added to the backlog. With `more` unread, any burst may be going on. */
  add(notices: Notice[], more: boolean, now: number): void {
    for (const burst of this.bursts.values()) burst.growing = more;
    for (const notice of notices) {
      const { topic, row } = notice;
      if (topic === 'pause') {
        this.hasPause = true;
        continue;
      }
      const { startedAt = now, urgent = false } = this.bursts.get(sourceOf(notice)) ?? {};
      const isReminder = topic === 'reminder' || topic === 'escalation';
      const isNearDeadline = isReminder && (row.expiresAt ?? Infinity) - row.at < NEAR_DEADLINE_MS;
      this.bursts.set(sourceOf(notice), { startedAt, growing: true, urgent: urgent || isNearDeadline });
    }
  }

  /** A full backlog is sent whoever filled it, because nothing more is read until then. */
  isDue(now: number, isFull: boolean): boolean {
    const gapIsOver = now - this.sentAt >= this.gapMs;
    if (this.hasPause || (isFull && gapIsOver)) return true;
    return [...this.bursts].some(([source, { startedAt, growing, urgent }]) => {
      const burstIsOver = !growing || now - startedAt >= 4 * this.gapMs;
      return !this.isSlowed(source, now) && (urgent || (burstIsOver && gapIsOver));
    });
  }

  recordSent(now: number): void {
    for (const source of this.bursts.keys()) {
      if (this.isSlowed(source, now)) continue;
      this.caused.set(source, [...(this.caused.get(source) ?? []), now].slice(-MESSAGES_BEFORE_SLOWING));
    }
    this.sentAt = now;
    this.clear();
  }

  /** For when the backlog has been emptied. */
  clear(): void {
    this.bursts.clear();
    this.hasPause = false;
  }

  /** After ten messages in an hour, a source causes one each 15 minutes. Its notices still go out with any other's. */
  private isSlowed(source: string, now: number): boolean {
    const lastHour = (this.caused.get(source) ?? []).filter((at) => now - at < 240 * this.gapMs);
    return lastHour.length >= MESSAGES_BEFORE_SLOWING && now - Math.max(...lastHour) < 60 * this.gapMs;
  }
}
