import type { Logger } from 'pino';
import type { Outbox } from '../queues/outbox.ts';
import { messageOf } from '../shared/errors.ts';
import type { HostReport } from '../shared/fleet.ts';

export type HostNotice = HostReport['notices'][number];

/** This process, as the fleet sees it. */
export interface Host {
  id: string;
  /** The same across restarts, and different for each set of files. */
  site: string;
  /** Says which bots this host publishes for. */
  hold(bots: string[]): Promise<void>;
  listenAt(url: string): Promise<void>;
  /** Shows a problem in `ethos status`; with no notice, takes the topic's down. */
  notice(topic: string, notice?: HostNotice): void;
  leave(): Promise<void>;
}

export interface WorkerContext extends Outbox {
  /** Never give it a token, draft text, or an error object, which may hold either. */
  log: Logger;
  host: Host;
}

export interface Running {
  /** Finishes the work in hand, and takes no more. */
  stop(): Promise<void>;
}

export type StartRole = (context: WorkerContext) => Promise<Running>;

const REPEAT_MS = 30_000;

/** Logs a failure, and the same one again only now and then, so that an outage is a few lines. */
export function troubleReporter(log: Logger, what: string): (error: unknown) => void {
  let last = { cause: '', at: 0 };
  return (error) => {
    const cause = messageOf(error);
    if (cause === last.cause && Date.now() - last.at < REPEAT_MS) return;
    last = { cause, at: Date.now() };
    log.warn({ cause }, what);
  };
}
