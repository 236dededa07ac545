// One approver's chat: one call at a time across the fleet, paced, with new cards and edits taking turns.
import { randomUUID } from 'node:crypto';
import { endTurn, nextTurn, type Turn, type TurnResult } from '../../queues/cards/owed.ts';
import { saveCard } from '../../queues/cards/records.ts';
import { approversOn } from '../../shared/approvers.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { withDeadline } from '../deadline.ts';
import { type Running, troubleReporter, type WorkerContext } from '../role.ts';
import { type Call, type Courier, callsFor } from './calls.ts';
import { backOffMs, type CardFailure, cardCallMs } from './messenger.ts';

/** A card whose send got no answer may have arrived each time, so its repeats thin out further. */
const UNANSWERED_BACKOFFS = 60;

export interface Lane extends Running {
  /** Works through what is due, in the background. */
  wake(): void;
}

export function openLane(courier: Courier & WorkerContext, user: string): Lane {
  const { store, config, bot, messenger, host, log } = courier;
  const lane = { bot: bot.key, user, holder: randomUUID() };
  const callMs = cardCallMs(store.windows);
  const topic = `cards:${bot.key}:${user}`;
  const reportTrouble = troubleReporter(log, 'a card is not delivered yet; will retry');
  const approvers = () => approversOn(config.current(), bot.platform);
  const failures = new Map<string, number>();
  const unfit = new Set<string>();
  let lastCall: Call['kind'] = 'edit';
  let draining: Promise<void> | undefined;
  let timer: NodeJS.Timeout | undefined;
  let woken = false;
  let stopped = false;

  function gapAfter({ kind }: Call): number {
    if (!config.current().delivery.pacing) return 0;
    const facts = FACTS[bot.platform];
    const botGapMs = Math.max(facts.botGapMs, kind === 'edit' ? messenger.editGapMs : 0);
    const chatGaps = facts.chatRates(user).map(({ count, perMs }) => Math.ceil(perMs / count));
    return Math.max(botGapMs * approvers().length, ...chatGaps);
  }

  function retryInMs(id: string, longestMs?: number): number {
    failures.set(id, (failures.get(id) ?? 0) + 1);
    return backOffMs(failures.get(id) ?? 1, store.windows, longestMs);
  }

  function forgetTroubles() {
    failures.clear();
    unfit.clear();
    host.notice(topic);
  }

  async function show(call: Call, signal: AbortSignal) {
    if (call.kind === 'send') return { ...call.record, ...(await messenger.send(user, call.card, signal)) };
    await messenger.update(call.record, call.card, signal);
    return call.record;
  }

  async function afterFailure(call: Call, failure: CardFailure): Promise<TurnResult> {
    const { id } = call.record;
    const waitMs = gapAfter(call);
    if (failure.kind === 'unfit' && !unfit.has(id)) {
      unfit.add(id);
      return { waitMs, againInMs: 0 };
    }
    if (failure.kind === 'refused' && call.kind === 'edit') {
      // The person has deleted the message, or blocked the bot.
      await saveCard(store, { ...call.record, closed: true });
      return { waitMs, againInMs: 0 };
    }
    if (failure.kind === 'not_sent' && failure.retryAfterMs) return { waitMs: failure.retryAfterMs, againInMs: 0 };
    const message = `cards for ${bot.platform}:${user} are not being delivered: ${failure.cause}`;
    reportTrouble(message);
    host.notice(topic, { botKey: bot.key, message });
    const mayHaveArrived = failure.kind === 'unknown' && call.kind === 'send';
    const longestMs = store.windows.longestBackoffMs * (mayHaveArrived ? UNANSWERED_BACKOFFS : 1);
    return { waitMs, againInMs: retryInMs(id, longestMs) };
  }

  async function take({ id, othersFresh }: Turn): Promise<TurnResult> {
    const { calls, fleeting } = await callsFor(courier, user, id, unfit.has(id));
    const [call, ...rest] = calls;
    const lookAgainMs = fleeting ? store.windows.firstBackoffMs : undefined;
    if (!call) return { waitMs: 0, againInMs: lookAgainMs };
    if (call.kind === 'edit' && lastCall === 'edit' && othersFresh) return { waitMs: 0, againInMs: 0 };
    lastCall = call.kind;
    const shown = await withDeadline(callMs, (signal) => show(call, signal)).catch(messenger.failureOf);
    if ('kind' in shown) return afterFailure(call, shown);
    await saveCard(store, shown);
    failures.delete(id);
    unfit.delete(id);
    host.notice(topic);
    return { waitMs: gapAfter(call), againInMs: rest.length > 0 ? 0 : lookAgainMs };
  }

  /** Returns how long to wait, unless the lane is empty. */
  async function drain(): Promise<number | undefined> {
    while (!stopped) {
      woken = false;
      const terms = { approvers: approvers(), busyMs: Math.ceil(1.5 * callMs), laterFirst: lastCall === 'send' };
      if (!terms.approvers.includes(user)) return undefined;
      const turn = await nextTurn(store, lane, terms);
      if (!('id' in turn)) {
        if (turn.waitMs === undefined) forgetTroubles();
        return turn.waitMs;
      }
      const result = await take(turn).catch((error): TurnResult => {
        reportTrouble(error);
        return { waitMs: 0, againInMs: retryInMs(turn.id) };
      });
      await endTurn(store, lane, turn, result);
    }
    return undefined;
  }

  // The wait is a timer, not a delayed job: that would swallow the wake-ups of every new card until it was due.
  function wake() {
    woken = true;
    clearTimeout(timer);
    draining ??= drain()
      .catch((error) => {
        reportTrouble(error);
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
