// Each run of a script first defines all of its functions, and costs a command at both ends. So while Redis is busy, the
// calls of one script that are made in one turn of the event loop share a run. lua/parts/run-calls.lua is the other half.
import { setImmediate as endOfTurn } from 'node:timers/promises';
import type { NewRevision } from '../shared/model/revision.ts';
import { encodeRevision } from './revision-row.ts';

/** A run takes no more calls past either of these, so that it never keeps Redis from other work for long. */
const CALLS_PER_RUN = 32;
const BYTES_PER_RUN = 32 * 1024;

export type Argument = string | number | Buffer;

/** The result as JSON, the markers of pending work, a revision, and each item's id and row. */
export type CallReply = [result: string, pending: string[], attachment: string | null, ...items: [string, string][]];

/** Revisions, or a piece of a file. */
export type Payload = NewRevision['revision'][] | Buffer;

/** One call's share of a run's arguments. */
export function argumentsOf(args: object, payload: Payload = []): Argument[] {
  const payloads = Buffer.isBuffer(payload) ? [payload] : payload.map(encodeRevision);
  return [JSON.stringify(args), payloads.length, ...payloads];
}

/** Returns a function that sends a call at once, or adds it to the script's run at the end of this turn. */
export function sharedRuns<Replies>(
  send: (script: string, argv: Argument[]) => Promise<Replies>,
  isBusy: () => boolean,
) {
  const open = new Map<string, { argv: Argument[]; calls: number; bytes: number; replies: Promise<Replies> }>();

  function openRun(script: string) {
    const argv: Argument[] = [];
    const replies = endOfTurn().then(() => {
      open.delete(script);
      return send(script, argv);
    });
    return { argv, calls: 0, bytes: 0, replies };
  }

  return (script: string, call: Argument[]): [replies: Promise<Replies>, place: number] => {
    // The calls of one script keep their order, so none is sent at once while a run is open.
    if (open.size === 0 && !isBusy()) return [send(script, call), 0];
    const last = open.get(script);
    const run = last && last.calls < CALLS_PER_RUN && last.bytes < BYTES_PER_RUN ? last : openRun(script);
    open.set(script, run);
    for (const argument of call) run.bytes += typeof argument === 'number' ? 0 : argument.length;
    run.argv.push(...call);
    return [run.replies, run.calls++];
  };
}
