// One approver's chat: one call at a time across the fleet, paced, with new cards and edits taking turns.
import {
  type CardTask,
  finishTask,
  type NextTask,
  type TaskResult,
  type TaskTerms,
  takeTask,
} from '../../queues/cards/lanes.ts';
import { backOffMs } from '../../shared/back-off.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { isApprover, type Roster } from '../../shared/roster.ts';
import { type Running, troubleReporter, type WorkerContext } from '../role.ts';
import { makeCall } from './calls.ts';
import type { CardFailure } from './messenger.ts';
import { type Call, type LaneContext, MAX_UNANSWERED, type Plan } from './plan.ts';
import { planSubject } from './plan-subject.ts';
import { planSummary, SUMMARY } from './plan-summary.ts';

export interface Lane extends Running {
  /** Works through what is due, in the background. If it is already at work it ignores `first`, and takes that later. */
  wake(first?: NextTask): void;
}

export function openLane(context: LaneContext & WorkerContext): Lane {
  const { store, config, roster, bot, messenger, host, log } = context;
  const { user } = context.lane;
  const { holder, leaseMs } = context.lease;
  const lane = { ...context.lane, holder };
  const topic = `cards:${bot.key}:${user}`;
  const reportError = troubleReporter(log, 'a card was not delivered');
  const failures = new Map<string, number>();
  /** Ids whose next card is a notice, because the platform would not show the whole. */
  const unfit = new Set<string>();
  let lastCall: Call['kind'] = 'edit';
  /** Keeps the error in `ethos status` though the lane is empty, until another card's send is answered. */
  let gaveUp = false;
  let draining: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let woken = false;
  let stopped = false;

  function gapAfter({ kind }: Call, { busyLanes }: CardTask): number {
    if (!config.current().delivery.pacing) return 0;
    const facts = FACTS[bot.platform];
    const botGapMs = Math.max(facts.botGapMs, kind === 'edit' ? messenger.editGapMs : 0);
    const chatGaps = facts.chatRates(user).map(({ count, perMs }) => Math.ceil(perMs / count));
    return Math.max(botGapMs * busyLanes, ...chatGaps);
  }

  function retryInMs(id: string): number {
    const count = (failures.get(id) ?? 0) + 1;
    failures.set(id, count);
    return backOffMs(count, store.windows);
  }

  function showError(cause: string) {
    const message = `cards for ${bot.platform}:${user} are not being delivered: ${cause}`;
    reportError(message);
    host.notice(topic, { botKey: bot.key, message });
  }

  function afterFailure(call: Call, task: CardTask, failure: CardFailure): TaskResult {
    const { id } = task;
    const waitMs = gapAfter(call, task);
    if ((failure.kind === 'unfit' || (failure.kind === 'refused' && call.kind === 'preamble')) && !unfit.has(id)) {
      reportError(`${id} cannot be shown whole on a card: ${failure.cause}`);
      unfit.add(id);
      return { waitMs, againInMs: 0 };
    }
    // If the notice is refused too, the chat was at fault and not the draft.
    if (failure.kind === 'refused') unfit.delete(id);
    if (failure.kind === 'not_sent' && failure.retryAfterMs) {
      return { waitMs: failure.retryAfterMs, againInMs: 0, keepsTurn: call.kind !== 'edit' && !!call.record.cuts };
    }
    const isUnanswered = failure.kind === 'unknown' && call.kind !== 'edit';
    if (!isUnanswered || call.unanswered + 1 < MAX_UNANSWERED[call.kind]) {
      showError(failure.cause);
      return { waitMs, againInMs: isUnanswered ? store.windows.firstBackoffMs * 10 ** call.unanswered : retryInMs(id) };
    }
    gaveUp = true;
    const sends = MAX_UNANSWERED[call.kind];
    showError(`${sends} sends of the card for ${id} got no answer. If none arrived, run ethos outbox review.`);
    return { waitMs, againInMs: 0 };
  }

  /** Makes the plan's first call only. The next task for the same id plans the rest afresh. */
  async function carryOut({ calls, againInMs }: Plan, task: CardTask): Promise<TaskResult> {
    const [call] = calls;
    if (!call) return { waitMs: 0, againInMs };
    if (call.kind === 'edit' && lastCall === 'edit' && task.othersFresh) return { waitMs: 0, againInMs: 0 };
    lastCall = call.kind;
    const failure = await makeCall(context, lane, call);
    if (failure) return afterFailure(call, task, failure);
    failures.delete(task.id);
    unfit.delete(task.id);
    if (call.kind === 'send') gaveUp = false;
    if (!gaveUp) host.notice(topic);
    // No other card may come between the messages of one.
    const keepsTurn = call.kind === 'preamble';
    return { waitMs: gapAfter(call, task), againInMs: keepsTurn || calls.length > 1 ? 0 : againInMs, keepsTurn };
  }

  async function perform(task: CardTask): Promise<TaskResult> {
    const { id } = task;
    try {
      const plan = await (id.startsWith(SUMMARY)
        ? planSummary(context, task)
        : planSubject(context, task, unfit.has(id)));
      return { ...(await carryOut(plan, task)), membership: plan.membership };
    } catch (error) {
      reportError(error);
      return { waitMs: 0, againInMs: retryInMs(id) };
    }
  }

  async function nextTerms(): Promise<TaskTerms> {
    woken = false;
    // Each plan reads the people afresh. Only a "no", which sets the lane aside, must be confirmed here.
    const lists = (people: Roster) => isApprover(config.current(), people, bot.platform, user);
    const isListed = lists(roster.current()) || lists(await roster.read());
    return { isApprover: isListed, leaseMs, laterFirst: lastCall === 'send' };
  }

  /** Returns how long to wait, unless the lane is empty. */
  async function drain(first: NextTask | undefined): Promise<number | undefined> {
    woken = false;
    let next: NextTask = stopped ? {} : (first ?? (await takeTask(store, lane, await nextTerms())));
    while ('id' in next) {
      const result = await perform(next);
      next = await finishTask(store, lane, next.id, result, stopped ? undefined : await nextTerms());
    }
    if (next.waitMs !== undefined) return next.waitMs;
    failures.clear();
    unfit.clear();
    if (!gaveUp) host.notice(topic);
    return undefined;
  }

  // The wait is a timer, not a delayed job: that would swallow the wake-ups of every new card until it was due.
  function wake(first?: NextTask) {
    woken = true;
    clearTimeout(timer);
    draining ??= drain(first)
      .catch((error) => {
        reportError(error);
        return store.windows.firstBackoffMs;
      })
      .then((waitMs) => {
        draining = undefined;
        if (stopped) return;
        if (woken) wake();
        else if (waitMs !== undefined) timer = setTimeout(wake, waitMs);
      });
  }

  return {
    wake,
    async stop() {
      stopped = true;
      clearTimeout(timer);
      await draining;
      host.notice(topic);
    },
  };
}
