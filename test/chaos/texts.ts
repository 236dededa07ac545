// Every word names its draft, its wording and its own position, so any part that reaches a platform says what it is.
const WORD = /d(\d+)v(\d+)w(\d+)/;

export function textOf(draft, wording, words) {
  return Array.from({ length: words }, (_, position) => `d${draft}v${wording}w${position}`).join(' ');
}

/** A message that holds only a file is known by that file's name, and comes after the text. */
const FILE = /d(\d+)f(\d+)\./;
export const FIRST_FILE_POSITION = 10_000;

/** What the first such word in the text says. */
export function markOf(text) {
  const [draft, wording, position] = WORD.exec(text)?.slice(1).map(Number) ?? [];
  const file = draft === undefined && FILE.exec(text);
  return file
    ? { draft: Number(file[1]), position: FIRST_FILE_POSITION + Number(file[2]) }
    : { draft, wording, position };
}

export const markOfPost = ({ text, files = [] }) => markOf([text, ...files.map(({ name }) => name)].join(' '));

/** Each platform writes a formatted draft's bold word in its own way. */
export const withoutMarks = (text) => text.replaceAll('*', '').trim();
