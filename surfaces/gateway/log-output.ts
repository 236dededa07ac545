// A log that cannot be written must not stop the gateway. pino's own destination throws on a full disk and then retries
// for ever while the process exits, so lines are written here, and dropped and counted when that fails.
import { messageOf } from '../../shared/errors.ts';

/** How much may wait for a reader of the pipe that has stalled. */
const BACKLOG_BYTES = 4 * 1024 * 1024;

/** Writes lines to standard output. `onRecovery` is called at the first success after some were lost. */
export function logOutput(onRecovery: (lostLines: number, cause: string) => void): (line: string) => void {
  const { stdout, stderr } = process;
  let lost: { lines: number; cause: string } | undefined;
  // Other commands fail when their output does. Here each write's callback handles its own error.
  for (const stream of [stdout, stderr]) stream.removeAllListeners('error').on('error', () => {});

  function drop(cause: string): void {
    if (!lost) stderr.write(`Cannot write the log (${cause}). The gateway goes on, and drops lines until it can.\n`);
    lost = { lines: (lost?.lines ?? 0) + 1, cause: lost?.cause ?? cause };
  }

  function written(error?: Error | null): void {
    const gap = lost;
    if (error) drop(messageOf(error));
    else if (gap && stdout.writableLength === 0) {
      lost = undefined;
      onRecovery(gap.lines, gap.cause);
    }
  }

  return (line) => {
    if (stdout.writableLength > BACKLOG_BYTES) drop('its reader has stalled');
    // The line that filled the disk may have been cut, so the next starts on a line of its own.
    else stdout.write(lost ? `\n${line}` : line, written);
  };
}
