// A textarea turns every CRLF and CR into LF. An edit must change only what the person changed.
import { diffArrays } from 'diff';

const ENDING = /\r\n?|\n/g;
const DIFF_MS = 1000;

export function asTyped(text: string): string {
  return text.replace(ENDING, '\n');
}

/** Each line of `original` that is still there keeps its own ending. A new line gets the usual one. */
export function withEndingsOf(original: string, typed: string): string {
  if (!original.includes('\r')) return typed;
  const endings = original.match(ENDING) ?? [];
  const count = (wanted: string) => endings.filter((ending) => ending === wanted).length;
  const usual = count('\r\n') > count('\n') ? '\r\n' : '\n';
  const lines = typed.split('\n');

  const chosen: string[] = [];
  let from = 0;
  let replaced: string[] = [];
  for (const { added, removed, count } of diffArrays(original.split(ENDING), lines, { timeout: DIFF_MS }) ?? []) {
    const own = added ? replaced : endings.slice(from, from + count);
    if (!added) from += count;
    replaced = removed ? own : [];
    if (!removed) for (let line = 0; line < count; line++) chosen.push(own[line] ?? usual);
  }
  return lines.map((line, index) => (index < lines.length - 1 ? line + (chosen[index] ?? usual) : line)).join('');
}
