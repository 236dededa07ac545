import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { STORE_VARIABLES } from '../../infra/redis/variables.ts';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { gatedRelay, type ProxyOptions } from './gated-relay.ts';
import { readLines } from './read-lines.ts';

/** The variables that lead to the outbox or its store. The server gets all others, such as a REDIS_HOST of its own. */
const WITHHELD: readonly string[] = ['ETHOS_URL', 'ETHOS_KEY', 'ETHOS_STATE_DIR', 'ETHOS_ENV_FILE', ...STORE_VARIABLES];

/** Clients themselves wait 2 s between closing the pipe and each signal. */
const GRACE_MS = 1500;

/** Serves the command's MCP server on our stdio until either end hangs up. Answers with the exit code to use. */
export async function runProxy(
  api: OutboxApi,
  options: ProxyOptions,
  [command = '', ...args]: string[],
  stopRequested: Promise<void>,
): Promise<number> {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.includes(name)));
  const upstream = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  await once(upstream, 'spawn').catch((error) => {
    throw new OutboxError(
      'INVALID_INPUT',
      `Cannot start "${command}" (${messageOf(error)}). Check the command after --.`,
    );
  });
  const withheld = WITHHELD.filter((name) => name in process.env).join(', ');
  process.stderr.write(`Withheld from the server: ${withheld}. To give it one, start it with \`env NAME=value\`.\n`);
  // A write to an upstream that has died fails, and its exit says so.
  upstream.stdin.on('error', () => {});
  const exited = once(upstream, 'exit');

  const relay = gatedRelay(api, options, {
    toClient: (line) => process.stdout.write(`${line}\n`),
    toUpstream: (line) => upstream.stdin.write(`${line}\n`),
    toLog: (line) => process.stderr.write(`${line}\n`),
  });
  const drained = readLines(upstream.stdout, relay.fromUpstream);
  const hungUp = Promise.race([readLines(process.stdin, relay.fromClient), stopRequested]).then(() => true);
  const inTime = (work: Promise<unknown>) =>
    Promise.race([work.then(() => true), sleep(GRACE_MS, false, { ref: false })]);

  const clientHungUp = await Promise.race([hungUp, exited.then(() => false)]);
  process.stdin.destroy();
  relay.closeGate();
  upstream.stdin.end();
  for (const signal of ['SIGTERM', 'SIGKILL'] as const) if (!(await inTime(exited))) upstream.kill(signal);
  // A child of the upstream may keep the pipe open.
  await inTime(drained);
  upstream.stdout.destroy();
  await relay.end(clientHungUp);
  return clientHungUp ? 0 : (upstream.exitCode ?? 1);
}
