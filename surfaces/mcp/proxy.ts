import type { OutboxApi } from '../../shared/api/schemas.ts';
import { gatedRelay, type ProxyOptions } from './gated-relay.ts';
import { readLines } from './read-lines.ts';
import type { OpenUpstream } from './upstream.ts';

/** Serves the upstream MCP server on our stdio until either end hangs up. Answers with the exit code to use. */
export async function runProxy(
  api: OutboxApi,
  options: ProxyOptions,
  openUpstream: OpenUpstream,
  stopRequested: Promise<void>,
): Promise<number> {
  const relay = gatedRelay(api, options, {
    toClient: (line) => process.stdout.write(`${line}\n`),
    toUpstream: (line) => upstream.send(line),
    toLog: (line) => process.stderr.write(`${line}\n`),
  });
  const upstream = await openUpstream({ onLine: relay.fromUpstream, onLost: relay.lost });
  const hungUp = Promise.race([readLines(process.stdin, relay.fromClient), stopRequested]).then(() => true);

  const clientHungUp = await Promise.race([hungUp, upstream.ended.then(() => false)]);
  process.stdin.destroy();
  relay.closeGate();
  const exitCode = await upstream.close();
  await relay.end(clientHungUp);
  return clientHungUp ? 0 : exitCode;
}
