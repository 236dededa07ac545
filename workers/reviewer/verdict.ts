// Reads a verdict from a model's answer. A wrong PASS lowers a person's guard and a wrong FAIL only costs a second
// look, so FAIL is recognised in many forms, and PASS only where nothing in the answer speaks against it.
import type { Review } from '../../shared/model/item.ts';
import { separateThinking } from './thinking.ts';

export interface Finding {
  verdict: Review['verdict'];
  reasons: string;
}

/** Tags and control tokens that models put around an answer, and a code fence around the whole of it. */
const WRAPPERS =
  /<\/?(?:answer|response|output|verdict|reasons?)>|<\|\w{1,24}\|>|\[END FINAL RESPONSE\]|^```\w*\n|\n```$/gi;

const DECORATION = String.raw`(?:[\s#*_\x60\[{"$\p{Extended_Pictographic}\ufe0f✓✗✘]|\\boxed|\\text){0,24}`;
const LABEL = String.raw`(?:(?:final|my|overall) )?(?:verdict|answer|result|decision|review|conclusion)[*_"]{0,3}(?: is)? ?[:：=–—\n-]`;
const WORD = String.raw`(?<word>PASS|FAIL)(?:ED)?(?![\p{L}\p{N}]|-\p{L})(?:[*_\x60\]}$]|(?<="\w+)")*`;

const OPENING_VERDICT = new RegExp(`^${DECORATION}(?:${LABEL}${DECORATION})?${WORD}`, 'iu');
const LATER_VERDICT = new RegExp(`^${DECORATION}(?:${LABEL}${DECORATION}|(?=FAIL\\W{0,4}$))${WORD}`, 'gimu');

/** After the word, these show that it decides nothing: `PASS?`, `PASS/FAIL`, or the end of a quotation. */
const UNDECIDED = /^(?:\s?\?|["'”]|\s?(?:[/|]|or)\s?[*_`]*(?:PASS|FAIL))/;

const HEDGE = /^[ ,(]+(?:seem(?:s|ed)|would|might|may|could|is|if|unless|only if|maybe|perhaps|probably|not)\b/;

/** Takes the word back, whatever punctuation comes between. "No" does so only alone: `PASS: no errors` stands. */
const RESERVATION = /^[\s\p{P}]*(?:(?:but|however|except|although|assuming|provided|wait)\b|no(?:[.,!]|$))/iu;

/** Anywhere in an answer, these contradict a PASS. */
const AGAINST_PASS = /(?<!\p{L})(?:FAIL(?:S|ED)?|(?:should|must|has to|have to) fail)(?!\p{L})|[❌✗✘✖🚫⛔👎🔴]/u;

const SEPARATOR = /^(?:[*_`:.,;!：。✅❌]|\ufe0f)*[\s:–—✅❌]*(?:-+\s+)?/u;

/** `doubt` says why a PASS cannot be trusted, whatever the text says. */
export function readVerdict(text: string, doubt?: string): Finding {
  const { answer, unopened, hasStrayText } = separateThinking(text.trim());
  const words = answer.replace(WRAPPERS, ' ').trim();
  const finding = verdictIn(words);
  if (finding?.verdict === 'fail') return finding;
  // What looks like the end of thinking may be the model quoting the draft: `FAIL It ends in </think> PASS`.
  const mayBeQuoted = hasStrayText || verdictIn(unopened)?.verdict === 'fail';
  if (mayBeQuoted) return { verdict: 'unclear', reasons: text };
  if (doubt) return { verdict: 'unclear', reasons: doubt };
  if (finding && !AGAINST_PASS.test(words)) return finding;
  return { verdict: 'unclear', reasons: words || 'The model gave no answer.' };
}

function verdictIn(words: string): Finding | undefined {
  const opening = openingVerdict(words);
  if (opening?.verdict === 'fail') return opening;
  for (const { index, 0: line, groups } of words.matchAll(LATER_VERDICT)) {
    const after = words.slice(index + line.length);
    if (groups?.word?.toUpperCase() !== 'FAIL' || UNDECIDED.test(after)) continue;
    return { verdict: 'fail', reasons: `${words.slice(0, index).trim()} ${reasonsIn(after)}`.trim() };
  }
  return opening;
}

function openingVerdict(words: string): Finding | undefined {
  const match = OPENING_VERDICT.exec(words);
  if (!match?.groups) return undefined;
  const after = words.slice(match[0].length);
  if (UNDECIDED.test(after)) return undefined;
  const { word = '' } = match.groups;
  if (word === 'PASS' && !HEDGE.test(after) && !RESERVATION.test(after))
    return { verdict: 'pass', reasons: reasonsIn(after) };
  // In small letters it must stand alone: "Failed to read the file" is no verdict.
  const isFail = word === 'FAIL' || (word.toUpperCase() === 'FAIL' && !/^ \p{L}/u.test(after));
  return isFail ? { verdict: 'fail', reasons: reasonsIn(after) } : undefined;
}

/** The text after the verdict, or the value of the one field that follows it in a JSON answer. */
function reasonsIn(after: string): string {
  return /^,\s*"\w+":\s*"(.*)"\s*\}$/s.exec(after)?.[1] ?? after.replace(SEPARATOR, '');
}
