// Reads the markup of a chat service into a Markdown tree. Neither Slack's nor Discord's is CommonMark, so a Markdown
// parser would find formatting that the sender did not write. Each service describes its own as a `Syntax`.
import { nameToEmoji } from 'gemoji';
import type { BlockContent } from 'mdast';
import { type Inline, linked, paragraphs, quote, type Style, styled, words } from './nodes.ts';

/** A piece that no style mark can reach into: code, a link, a mention. */
export interface Atom {
  pattern: RegExp;
  read(groups: string[], dropped: string[]): Inline;
}

export interface Syntax {
  atoms: Atom[];
  /** Each pattern captures the styled text. Where two start at one place, the earlier in the list wins. */
  styles: { pattern: RegExp; as: Style[]; lacking?: string }[];
  unescape(text: string): string;
  /** Absent for a text that has no quotes or code blocks. */
  blocks?: {
    /** Starts a quoted line. */
    quote: RegExp;
    /** Quotes all that follows it. */
    quoteRest: RegExp;
    code(content: string): BlockContent[];
    /** Rewrites headings and bullets into the inline syntax. */
    lines?(text: string): string;
  };
}

/** Stands for an atom while styles are matched. */
const PLACE = '\ufffc';

export const emojiOf = (name: string) => (Object.hasOwn(nameToEmoji, name) && nameToEmoji[name]) || `:${name}:`;

export const EMOJI: Atom = {
  pattern: /(?<![a-zA-Z\d]):([a-z\d_+-]{1,60}):(?![a-zA-Z\d])/,
  read: ([name = '']) => words(emojiOf(name)),
};

/** It takes brackets only in pairs, and leaves final punctuation to the sentence, or to the style that it closes. */
export function bareAddress(decode: Syntax['unescape']): Atom {
  const pair = String.raw`\([^\s<>()]*\)`;
  const opensStyle = String.raw`(?<=(?:^|\s)[*~]{0,2}_[^\n]{0,500})`;
  const end = String.raw`(?:[^\s<>()\x60.,:;!?'"*_~|\]]|${pair}|_(?!${opensStyle}))`;
  return {
    pattern: new RegExp(`(https?://(?:(?!&[lg]t;)[^\\s<>()\`]|${pair}){0,4000}(?!&[lg]t;)${end})`),
    read: ([url = '']) => linked(decode(url)),
  };
}

/** Finds the earliest match of any of the rules, again and again. */
function* scan<Rule extends { pattern: RegExp }>(text: string, rules: Rule[]) {
  const any = new RegExp(rules.map(({ pattern }, nth) => `(?<rule${nth}>${pattern.source})`).join('|') || '(?!)', 'gu');
  let at = 0;
  for (const match of text.matchAll(any)) {
    const rule = rules.find((_, nth) => match.groups?.[`rule${nth}`] !== undefined);
    const groups = match.slice(1).filter((group) => group !== undefined);
    yield { plain: text.slice(at, match.index), rule, groups: groups.slice(1) };
    at = match.index + match[0].length;
  }
  yield { plain: text.slice(at), rule: undefined, groups: [] };
}

export function readInline(text: string, syntax: Syntax, dropped: string[]): Inline {
  if (!text) return [];
  const atoms: Inline[] = [];
  let masked = '';
  const itself: Atom = { pattern: new RegExp(PLACE), read: () => words(PLACE) };
  for (const { plain, rule, groups } of scan(text, [...syntax.atoms, itself])) {
    masked += rule ? plain + PLACE : plain;
    if (rule) atoms.push(rule.read(groups, dropped));
  }

  let next = 0;
  const unmask = (plain: string) =>
    plain
      .split(PLACE)
      .flatMap((piece, nth) => [...(nth ? (atoms[next++] ?? []) : []), ...words(syntax.unescape(piece))]);
  const withStyles = (span: string, styles: Syntax['styles']): Inline =>
    [...scan(span, styles)].flatMap(({ plain, rule, groups: [inner = ''] }) => {
      const before = unmask(plain);
      if (!rule) return before;
      if (rule.lacking) dropped.push(rule.lacking);
      const content = withStyles(
        inner,
        styles.filter((other) => other !== rule),
      );
      return [...before, ...rule.as.reduce((all, style) => styled(style, all), content)];
    });
  return withStyles(masked, syntax.styles);
}

export function readBlocks(text: string, syntax: Syntax, dropped: string[]): BlockContent[] {
  const { blocks } = syntax;
  const prose = (some: string) => paragraphs(readInline(blocks?.lines?.(some) ?? some, syntax, dropped));
  if (!blocks) return prose(text);

  const quotedLines = new RegExp(`((?:^(?:${blocks.quote.source}).*\\n?)+)`, 'm');
  const quoteMarks = new RegExp(`^(?:${blocks.quote.source})`, 'gm');
  // A split by a pattern that captures puts its matches at the odd places.
  const withQuotes = (some: string) =>
    some.split(quotedLines).flatMap((run, nth) => (nth % 2 ? quote(prose(run.replace(quoteMarks, ''))) : prose(run)));

  const read: BlockContent[] = [];
  let quotedRest: BlockContent[] | undefined;
  for (const [nth, piece] of text.split(/```(.+?)```/s).entries()) {
    if (nth % 2) (quotedRest ?? read).push(...blocks.code(piece));
    else if (quotedRest) quotedRest.push(...prose(piece));
    else {
      const marker = blocks.quoteRest.exec(piece);
      read.push(...withQuotes(piece.slice(0, marker?.index)));
      if (marker) quotedRest = prose(piece.slice(marker.index + marker[0].length));
    }
  }
  return [...read, ...quote(quotedRest ?? [])];
}
