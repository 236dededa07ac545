import type { Ledger } from '../../queues/ledger.ts';
import type { HeldBot } from '../../shared/config/config.ts';
import type { RosterContext } from '../follow-roster.ts';
import type { Adapter } from '../platforms/adapter.ts';

/** One bot's publisher on this host. */
export interface Publisher extends RosterContext {
  bot: HeldBot;
  adapter: Adapter;
  ledger: Ledger;
  stopping: AbortSignal;
  /** Follows `stopping`, once a call without files would have ended. */
  giveUp: AbortSignal;
  startedAt: number;
}
