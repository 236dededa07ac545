// What the proxy needs of the server behind it, however that is reached.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Message } from './json-rpc.ts';

export interface UpstreamEvents {
  onLine(line: string): void;
  /** The request will get no answer. `reached` is false only where the server cannot have acted on it. */
  onLost(request: Message, cause: string, reached: boolean): void;
}

export interface Upstream {
  send(line: string): void;
  /** Resolves if the server goes away by itself. */
  ended: Promise<unknown>;
  /** Hangs up, passes on what the server still says, and answers with its exit code. */
  close(): Promise<number>;
}

export type OpenUpstream = (events: UpstreamEvents) => Promise<Upstream>;

/** Clients themselves wait 2 s between closing the pipe and each signal. */
export const GRACE_MS = 1500;

export function inGraceTime(work: Promise<unknown>): Promise<boolean> {
  return Promise.race([work.then(() => true), sleep(GRACE_MS, false, { ref: false })]);
}
