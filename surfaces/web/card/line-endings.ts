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
  const tally = (wanted: string) => endings.filter((ending) => ending === wanted).length;
  const usual = tally('\r\n') > tally('\n') ? '\r\n' : '\n';
  const changes = diffArrays(original.split(ENDING), typed.split('\n'), { timeout: DIFF_MS }) ?? [];

  const chosen: string[] = [];
  let from = 0;
  let replaced: string[] = [];
  for (const { added, removed, count } of changes) {
    const own = added ? replaced : endings.slice(from, from + count);
    if (!added) from += count;
    replaced = removed ? own : [];
    if (!removed) for (let line = 0; line < count; line++) chosen.push(own[line] ?? usual);
  }

  let next = 0;
  return typed.replace(/\n/g, (_, at: number) => {
    const ending = chosen[next++] ?? usual;
    // A lone CR before an empty line's LF would make one break of two.
    return ending === '\r' && typed[at + 1] === '\n' && (chosen[next] ?? usual) === '\n' ? '\r\n' : ending;
  });
}
