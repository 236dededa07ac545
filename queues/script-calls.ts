// Each run of a script first defines all of its functions, and costs a command at both ends. So while Redis is busy, the
// calls of one script that are made in one turn of the event loop share a run. lua/parts/run-calls.lua is the other half.
import type { NewRevision } from '../shared/model/revision.ts';
import { encodeRevision } from './revision-row.ts';

/** A run is full at either of these, so that it never keeps Redis from other work for long. */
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

interface Run<Replies> {
  argv: Argument[];
  calls: number;
  bytes: number;
  replies: Promise<Replies>;
  close(): void;
}

/** Returns a function that sends a call at once, or adds it to a run, which goes when it is full or this turn ends. */
export function sharedRuns<Replies>(
  send: (script: string, argv: Argument[]) => Promise<Replies>,
  isBusy: () => boolean,
) {
  const open = new Map<string, Run<Replies>>();

  function openRun(script: string): Run<Replies> {
    const argv: Argument[] = [];
    let close = () => {};
    const replies = new Promise<Replies>((resolve) => {
      close = () => {
        clearImmediate(endOfTurn);
        open.delete(script);
        resolve(send(script, argv));
      };
    });
    const endOfTurn = setImmediate(close);
    return { argv, calls: 0, bytes: 0, replies, close };
  }

  return (script: string, call: Argument[]): [replies: Promise<Replies>, place: number] => {
    // The calls of one script keep their order, so none is sent at once while a run is open.
    if (open.size === 0 && !isBusy()) return [send(script, call), 0];
    const run = open.get(script) ?? openRun(script);
    open.set(script, run);
    for (const argument of call) run.bytes += typeof argument === 'number' ? 0 : argument.length;
    run.argv.push(...call);
    const place = run.calls++;
    if (run.calls === CALLS_PER_RUN || run.bytes >= BYTES_PER_RUN) run.close();
    return [run.replies, place];
  };
}
