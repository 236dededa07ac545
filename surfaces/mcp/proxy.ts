import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { type GateTerms, gatedRelay } from './gated-relay.ts';

/** Whatever leads to the outbox or its store. */
const OURS = /^(ETHOS|REDIS)_/i;

/** Clients themselves wait 2 s between closing the pipe and each signal. */
const GRACE_MS = 1500;

/** Resolves when the input ends. Not readline, which also breaks at U+2028: JSON may hold that raw inside a string. */
function readLines(input: Readable, onLine: (line: string) => void): Promise<void> {
  let unfinished = '';
  input.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? '';
    for (const line of lines) if (line.trim()) onLine(line);
  });
  return finished(input).catch(() => {});
}

/** Serves the command's MCP server on our stdio until either end hangs up. Answers with the exit code to use. */
export async function runProxy(
  api: OutboxApi,
  terms: GateTerms,
  [command = '', ...args]: string[],
  stopRequested: Promise<void>,
): Promise<number> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OURS.test(name)));
  const upstream = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  await once(upstream, 'spawn').catch((error) => {
    throw new OutboxError(
      'INVALID_INPUT',
      `Cannot start "${command}" (${messageOf(error)}). Check the command after --.`,
    );
  });
  // A write to an upstream that has died fails, and its exit says so.
  upstream.stdin.on('error', () => {});
  const exited = once(upstream, 'exit');

  const relay = gatedRelay(api, terms, {
    toClient: (line) => process.stdout.write(`${line}\n`),
    toUpstream: (line) => upstream.stdin.write(`${line}\n`),
    toLog: (line) => process.stderr.write(`${line}\n`),
  });
  const drained = readLines(upstream.stdout, relay.fromUpstream);
  const hungUp = Promise.race([readLines(process.stdin, relay.fromClient), stopRequested]).then(() => true);
  const inTime = (work: Promise<unknown>) =>
    Promise.race([work.then(() => true), sleep(GRACE_MS, false, { ref: false })]);

  const asked = await Promise.race([hungUp, exited.then(() => false)]);
  process.stdin.destroy();
  relay.closeGate();
  upstream.stdin.end();
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) if (!(await inTime(exited))) upstream.kill(signal);
  // A child of the upstream may keep the pipe open.
  await inTime(drained);
  upstream.stdout.destroy();
  await relay.end();
  return asked ? 0 : (upstream.exitCode ?? 1);
}
