import type { Review } from '../../shared/item.ts';

export interface Finding {
  verdict: Review['verdict'];
  reasons: string;
}

/** Local reasoning models put their thinking ahead of the answer. */
const THINKING = /^\s*<think>.*?<\/think>/s;

/** `PASS/FAIL`, `PASS or FAIL` and `PASS?` decide nothing, and `FAIL-safe` is another word. */
const FIRST_WORD =
  /^[\s#*_`]*(PASS|FAIL)(?![*_`]*(?:[\p{L}\p{N}?]|-\p{L}| ?(?:[/|]|or) ?[*_`]*(?:PASS|FAIL)))[*_`:.,;!]*[\s:–—]*(?:-+\s+)?/u;

export function readVerdict(answer: string): Finding {
  const words = answer.replace(THINKING, '').trim();
  const match = FIRST_WORD.exec(words);
  if (!match) return { verdict: 'unclear', reasons: words || 'The model gave no answer.' };
  return { verdict: match[1] === 'PASS' ? 'pass' : 'fail', reasons: words.slice(match[0].length) };
}
