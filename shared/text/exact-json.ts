// JSON in which every number keeps its digits. A number that JavaScript would write back differently (a 64-bit id, a
// long decimal, `2.50`) is read as a LosslessNumber, and any other as a plain number.
import { isLosslessNumber, isSafeNumber, LosslessNumber, stringify } from 'lossless-json';

export { isLosslessNumber, type LosslessNumber };

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** Past 2^53 a double skips integers, so such an id may have been rounded. From 1e21 on it is written as a float. */
export function mayBeRoundedInteger(value: number): boolean {
  return Math.abs(value) > Number.MAX_SAFE_INTEGER && Math.abs(value) < 1e21;
}

function survivesAsNumber(digits: string): boolean {
  return String(Number(digits)) === digits && !mayBeRoundedInteger(Number(digits));
}

/**
 * The library's own parser builds each string a character at a time, in some thirty times its size of memory. So the
 * platform parses the text, and parses it again with the numbers at risk in quotes, which gives their digits.
 */
export function parseJson(text: string, isPlain: (digits: string) => boolean = survivesAsNumber): unknown {
  const value = JSON.parse(text);
  const quoted = text.replace(STRING_OR_NUMBER, (token) => (token[0] === '"' || isPlain(token) ? token : `"${token}"`));
  return quoted.length === text.length ? value : withDigits(value, JSON.parse(quoted));
}

/** For a program that computes with what it reads: `2.50` is 2.5, and only a value that would change keeps its digits. */
export function parseJsonValues(text: string): unknown {
  return parseJson(text, (digits) => survivesAsNumber(digits) || isSafeNumber(digits));
}

function withDigits(value: unknown, quoted: unknown): unknown {
  if (typeof value === 'number' && typeof quoted === 'string') return new LosslessNumber(quoted);
  if (typeof value !== 'object' || value === null) return value;
  const fields = value as Record<string, unknown>;
  for (const key of Object.keys(fields)) fields[key] = withDigits(fields[key], Object(quoted)[key]);
  return fields;
}

/** JSON.stringify's text, unless a number in it needs the library's writer, which is several times slower. */
function plainJson(value: unknown, indent: number | undefined): string | undefined {
  try {
    const json = JSON.stringify(value, undefined, indent) ?? 'null';
    // A LosslessNumber has been written as an object with this key.
    return json.includes('"isLosslessNumber"') ? undefined : json;
  } catch {
    // A BigInt. Anything else that cannot be written fails in the library too.
    return undefined;
  }
}

export function stringifyJson(
  value: unknown,
  indent?: number,
  replacer?: (key: string, value: unknown) => unknown,
): string {
  return (replacer ? undefined : plainJson(value, indent)) ?? stringify(value, replacer, indent) ?? 'null';
}
