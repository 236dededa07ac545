// Limits on the shapes of Markdown that would take more than linear time to parse or to split, blocking the event loop.
import { OutboxError } from '../errors.ts';

export const MAX_DEPTH = 20;
/** Of paragraphs, list items and other blocks. */
export const MAX_BLOCKS = 4000;
export const MAX_CELLS = 4000;
/** Of styles, code spans and links, in one paragraph and in all. */
export const MAX_MARKS = { paragraph: 1000, all: 4000 };
/** The parser may read each line that continues a quote without its `>` once for every quote before it. */
export const MAX_LAZY_LINES = 4000;

export function tooComplex(cause: string): OutboxError {
  return new OutboxError('INVALID_INPUT', `The Markdown ${cause}. Simplify it, or send it with format "text".`);
}
