// The parser takes quadratic time on some shapes of text, and blocks the event loop meanwhile. These are refused first.
import { OutboxError } from '../errors.ts';

export const MAX_DEPTH = 20;

export function tooComplex(cause: string): OutboxError {
  return new OutboxError('INVALID_INPUT', `The Markdown ${cause}. Simplify it, or send it with format "text".`);
}

const NESTED = new RegExp(`^(?:[ \\t]*(?:>|(?:[-+*]|\\d{1,9}[.)])[ \\t])){${MAX_DEPTH + 1}}`, 'm');

export function checkComplexity(text: string): void {
  if (NESTED.test(text)) throw tooComplex(`is nested more than ${MAX_DEPTH} deep`);
}
