import { OutboxError } from './errors.ts';
import { LIMITS } from './limits.ts';

export const MIB = 1024 * 1024;

export function checkFileSize(bytes: number): void {
  if (bytes <= LIMITS.fileBytes) return;
  const limit = `${LIMITS.fileBytes} bytes (${LIMITS.fileBytes / MIB} MiB)`;
  throw new OutboxError('TOO_LARGE', `A file may be at most ${limit}. Send a smaller one, or a link to it.`);
}
