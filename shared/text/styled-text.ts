// Changes to styled text that keep each span over its words, for surfaces that must hide nothing from an approver.
import type { Span, StyledText } from '../model/part.ts';
import { revealRuns, spellCharacter } from './invisible.ts';

const QUOTE_BAR = '▎';

/** Puts `text` in the place of `length` units at the offset `at`. */
interface Replacement {
  at: number;
  length: number;
  text: string;
}

/** Applies replacements that do not overlap, and moves the spans with the text. An insertion joins no span at its edge. */
function rewrite({ text, spans }: StyledText, replacements: Replacement[]): StyledText {
  let [result, copied] = ['', 0];
  const shifts = replacements
    .toSorted((a, b) => a.at - b.at)
    .map(({ at, length, text: added }) => {
      result += text.slice(copied, at) + added;
      copied = at + length;
      return { at, end: copied, by: result.length - copied };
    });
  const moved = spans.map(({ start, end, ...span }) => ({
    ...span,
    start: start + (shifts.findLast((shift) => shift.end <= start)?.by ?? 0),
    end: end + (shifts.findLast((shift) => shift.at < end)?.by ?? 0),
  }));
  return { text: result + text.slice(copied), spans: moved.filter(({ start, end }) => start < end) };
}

/** Leaves no link or quote spans: each address follows its label, and each quoted line starts with a bar. */
export function writeOutLinksAndQuotes({ text, spans }: StyledText): StyledText {
  const addresses = spans.flatMap(({ url, start, end }) =>
    url && url !== text.slice(start, end) ? [{ at: end, length: 0, text: ` (${url})` }] : [],
  );
  const bars = spans
    .filter(({ style }) => style === 'quote')
    .flatMap(({ start, end }) =>
      Array.from(text.slice(start, end).matchAll(/(?<=^|\n)/g), ({ index }) => start + index),
    )
    .map((at) => ({ at, length: 0, text: QUOTE_BAR }));
  const styles = spans.filter(({ style }) => style !== 'link' && style !== 'quote');
  return rewrite({ text, spans: styles }, [...addresses, ...bars]);
}

function hiddenCharacters(text: string): Replacement[] {
  let end = 0;
  return revealRuns(text).flatMap(({ text: run, hidden }) => {
    end += run.length;
    return hidden ? [{ at: end - run.length, length: run.length, text: spellCharacter(run) }] : [];
  });
}

export function replaceAll(styled: StyledText, pattern: RegExp, replace: (match: string) => string): StyledText {
  const matches = [...styled.text.matchAll(pattern)];
  return rewrite(
    styled,
    matches.map(({ 0: match, index }) => ({ at: index, length: match.length, text: replace(match) })),
  );
}

/** As `reveal`: each character that could be missed is spelt out. */
export function revealStyled(styled: StyledText): StyledText {
  return replaceAll(rewrite(styled, hiddenCharacters(styled.text)), /\r(?=\n)/g, () => '');
}

/** The stretches of text over which the styles do not change. */
export function stretchesOf({ text, spans }: StyledText) {
  const edges = new Set([0, ...spans.flatMap(({ start, end }) => [start, end])]);
  const starts = [...edges].filter((edge) => edge < text.length).sort((a, b) => a - b);
  return starts.map((start, index) => ({
    start,
    text: text.slice(start, starts[index + 1]),
    styles: spans.filter((span) => span.start <= start && start < span.end).map(({ style }) => style),
  }));
}

/** Of the styles, only striking out changes what the words say. */
export function withOnlyStrikes({ text, spans }: StyledText): StyledText {
  return { text, spans: spans.filter(({ style }) => style === 'strike') };
}

/** For a place that has no styles: the text, with `~~` around what is struck out. */
export function markStrikes(styled: StyledText): string {
  return drawStyled(withOnlyStrikes(styled), (words, styles) => (styles.length > 0 ? `~~${words}~~` : words));
}

/** Draws each stretch, a line at a time. */
export function drawStyled(styled: StyledText, draw: (words: string, styles: Span['style'][]) => string): string {
  return stretchesOf(styled)
    .map(({ text, styles }) => text.replace(/[^\n]+/g, (words) => draw(words, styles)))
    .join('');
}
