// A server's reply is the best account of a refusal, but it is shown in the pane, in notices and in logs, and it may
// repeat what the server was sent: a login, or a passage of the draft.
import { clip } from '../../../shared/describe.ts';
import { revealLine } from '../../../shared/text/invisible.ts';

const LENGTH = 240;
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
/** So many words in a row, or one word of so many letters, are a quotation rather than a coincidence. */
const QUOTED_WORDS = 3;
const QUOTED_LETTERS = 12;

const wordsOf = (text: string) => text.toLowerCase().match(WORD) ?? [];

function withoutQuotations(reply: string, source: string): string {
  const sourceWords = wordsOf(source);
  if (sourceWords.length === 0) return reply;
  const spaced = ` ${sourceWords.join(' ')} `;
  const run = Math.min(QUOTED_WORDS, sourceWords.length);
  const words = (reply.match(WORD) ?? []).map((word) => word.toLowerCase());
  const quoted = words.map((word) => word.length >= QUOTED_LETTERS && spaced.includes(word));
  for (let start = 0; start + run <= words.length; start++) {
    if (spaced.includes(` ${words.slice(start, start + run).join(' ')} `)) quoted.fill(true, start, start + run);
  }
  let index = 0;
  return reply.replace(WORD, (word) => (quoted[index++] ? '…' : word));
}

/** The reply as one short line, with `…` wherever it repeats any of `hidden`, whole or in part. */
export function quotable(reply: string, hidden: string[]): string {
  // Cut first to bound the search, and again last, so that the visible end never splits a secret.
  const line = clip(reply, 8 * LENGTH).replace(/\s+/g, ' ');
  const safe = hidden.reduce(withoutQuotations, line).replace(/…(?:[^\p{L}\p{N}]*…)+/gu, '…');
  return clip(revealLine(safe.trim()), LENGTH).replace(/\.$/, '');
}
