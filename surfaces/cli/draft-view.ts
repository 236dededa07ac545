// A draft as a terminal shows it. Nothing in it can execute, and a gutter on each line keeps it from faking its own end.
import type { Revision } from '../../shared/model/item.ts';
import type { Span, StyledText } from '../../shared/model/part.ts';
import { argumentRows } from '../../shared/text/argument-rows.ts';
import { reveal, revealLine } from '../../shared/text/invisible.ts';
import { drawStyled, revealStyled, writeOutLinksAndQuotes } from '../../shared/text/styled-text.ts';

/** SGR parameters. Links and quotations are written out as text instead. */
const STYLES: Partial<Record<Span['style'], string>> = {
  bold: '1',
  heading: '1;4',
  italic: '3',
  strike: '9',
  code: '7',
  pre: '7',
  mention: '1;7',
};

export const behindGutter = (text: string) => `│ ${text.replaceAll('\n', '\n│ ')}`;

export const quotedText = (text: string) => behindGutter(reveal(text));

function styledText(styled: StyledText): string {
  const drawn = drawStyled(revealStyled(writeOutLinksAndQuotes(styled)), (words, styles) => {
    const codes = styles.flatMap((style) => STYLES[style] ?? []);
    return codes.length > 0 ? `\x1b[${codes.join(';')}m${words}\x1b[0m` : words;
  });
  return behindGutter(drawn);
}

/** Each message as readers will see it, with its files. */
export function draftView({ text, parts }: Revision): string {
  if (!parts) return quotedText(text);
  const lines = parts.flatMap((part, index) => [
    ...(parts.length > 1 ? [`├─ part ${index + 1} of ${parts.length}`] : []),
    ...(part.text ? [styledText(part)] : []),
    ...part.files.map(({ name }) => `├ file: ${revealLine(name)}`),
  ]);
  return lines.join('\n');
}

const LONGEST_ALIGNED_PATH = 30;

/** A call's arguments, one to a line. Nothing for a post, which has none. */
export function argumentLines(args: unknown): string[] {
  const rows = argumentRows(args) ?? [];
  const width = Math.min(Math.max(...rows.map(({ path }) => path.length)), LONGEST_ALIGNED_PATH);
  return rows.map(({ path, value }) => behindGutter(`${revealLine(path).padEnd(width)}  ${revealLine(value)}`));
}
