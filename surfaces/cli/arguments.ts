import { OutboxError } from '../../shared/errors.ts';
import { LIMITS, SECOND } from '../../shared/limits.ts';

export function positiveInteger(flag: string, most = Number.MAX_SAFE_INTEGER) {
  return (value: string): number => {
    if (!/^\d+$/.test(value) || Number(value) < 1)
      throw new OutboxError('INVALID_INPUT', `${flag} must be a positive integer, got "${value}".`);
    if (Number(value) > most) throw new OutboxError('INVALID_INPUT', `${flag} may be at most ${most}, got ${value}.`);
    return Number(value);
  };
}

const UNITS_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** `90m`, `2h`, `30d`, in milliseconds. */
export function duration(flag: string) {
  return (value: string): number => {
    const [, count, unit] = /^(\d{1,9})(ms|s|m|h|d)$/.exec(value) ?? [];
    if (!unit)
      throw new OutboxError(
        'INVALID_INPUT',
        `${flag} takes a whole number and ms, s, m, h or d, such as 2h; got "${value}".`,
      );
    return Number(count) * UNITS_MS[unit as keyof typeof UNITS_MS];
  };
}

/** The same, for the API's `expiresInSeconds`. */
export const durationInSeconds = (flag: string) => (value: string) => Math.ceil(duration(flag)(value) / SECOND);

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** A repeatable flag that also takes commas. */
export function names(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(',').map((name) => name.trim())];
}

/** A draft's text, exactly as it is written, a final newline included. */
export async function readText(stream: AsyncIterable<Buffer>): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > 2 * LIMITS.textBytes)
      throw new OutboxError('TOO_LARGE', `The text is over the limit of ${LIMITS.textBytes} bytes (64 KiB).`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new OutboxError('INVALID_INPUT', 'The text is not UTF-8. Save it as UTF-8 and try again.');
  }
}
