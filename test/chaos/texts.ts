// Every word names its draft, its wording and its own position, so any part that reaches a platform says what it is.
const WORD = /d(\d+)v(\d+)w(\d+)/;

export function textOf(draft, wording, words) {
  return Array.from({ length: words }, (_, position) => `d${draft}v${wording}w${position}`).join(' ');
}

/** What the first such word in the text says. */
export function markOf(text) {
  const [draft, wording, position] = WORD.exec(text)?.slice(1).map(Number) ?? [];
  return { draft, wording, position };
}
