import { type Logger, pino } from 'pino';
import { OutboxError } from '../../shared/errors.ts';
import { reveal } from '../../shared/text/invisible.ts';
import { logOutput } from './log-output.ts';

/** JSON lines on standard output, or lines for people at a terminal. */
export async function openLog(env: NodeJS.ProcessEnv): Promise<Logger> {
  const level = env.LOG_LEVEL?.trim().toLowerCase() || 'info';
  const levels = [...Object.keys(pino.levels.values), 'silent'];
  if (!levels.includes(level))
    throw new OutboxError('INVALID_INPUT', `LOG_LEVEL is "${level}". Expected one of: ${levels.join(', ')}.`);
  const format = process.stdout.isTTY ? await terminalFormat() : (line: string) => line;
  const write = logOutput((lines, cause) => log.warn({ lines, cause }, 'log lines were lost'));
  const log = pino({ level }, { write: (line) => write(format(line)) });
  return log;
}

async function terminalFormat(): Promise<(line: string) => string> {
  const { prettyFactory } = await import('pino-pretty');
  const pretty = prettyFactory({ ignore: 'pid,hostname,role', translateTime: 'SYS:HH:MM:ss', singleLine: true });
  // A cause can quote a platform or a file, and a terminal would execute its escapes.
  const harmless = (_key: string, value: unknown) => (typeof value === 'string' ? reveal(value) : value);
  return (line) => pretty(JSON.parse(line, harmless));
}
