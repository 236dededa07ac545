import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { STORE_VARIABLES } from '../../infra/redis/variables.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { readLines } from './read-lines.ts';
import { inGraceTime, type OpenUpstream } from './upstream.ts';

/** The variables that lead to the outbox or its store. The server gets all others, such as a REDIS_HOST of its own. */
const WITHHELD: readonly string[] = ['ETHOS_URL', 'ETHOS_KEY', 'ETHOS_STATE_DIR', 'ETHOS_ENV_FILE', ...STORE_VARIABLES];

/** A server that the proxy starts, and talks to on its stdio. */
export function commandUpstream([command = '', ...args]: string[]): OpenUpstream {
  return async ({ onLine }) => {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !WITHHELD.includes(name)));
    const server = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
    await once(server, 'spawn').catch((error) => {
      throw new OutboxError(
        'INVALID_INPUT',
        `Cannot start "${command}" (${messageOf(error)}). Check the command after --.`,
      );
    });
    const withheld = WITHHELD.filter((name) => name in process.env).join(', ');
    process.stderr.write(`Withheld from the server: ${withheld}. To give it one, start it with \`env NAME=value\`.\n`);
    // A write to a server that has died fails, and its exit says so.
    server.stdin.on('error', () => {});
    const ended = once(server, 'exit');
    const drained = readLines(server.stdout, onLine);

    return {
      send: (line) => server.stdin.write(`${line}\n`),
      ended,
      async close() {
        server.stdin.end();
        for (const signal of ['SIGTERM', 'SIGKILL'] as const) if (!(await inGraceTime(ended))) server.kill(signal);
        // A child of the server may keep the pipe open.
        await inGraceTime(drained);
        server.stdout.destroy();
        return server.exitCode ?? 1;
      },
    };
  };
}
