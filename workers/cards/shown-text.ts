// Users' text as a card shows it: with nothing that the chat could hide, be it a character or a link's address.
import type { Span, StyledText } from '../../shared/model/part.ts';
import { previewOf, type StoredRevision } from '../../shared/model/revision.ts';
import { reveal, revealLine, spellCharacter } from '../../shared/text/invisible.ts';
import { replaceAll, revealStyled, stretchesOf, writeOutLinksAndQuotes } from '../../shared/text/styled-text.ts';

export interface Alters {
  /** Visible characters that the platform would still change. Global. */
  alters: RegExp;
}

export function spellOut(text: string, { alters }: Alters): string {
  return reveal(text).replace(alters, spellCharacter);
}

/** Whoever wrote the words, they stay on one line, so that they cannot pass for the next. */
export function cardLine(words: string, format: Alters): string {
  return spellOut(revealLine(words), format);
}

/** The parts of a plain text join to the text itself. A formatted one was split between blocks. */
function joinParts(revision: StoredRevision): StyledText {
  if (!revision.source.format) return { text: revision.source.text, spans: [] };
  let text = '';
  const spans: Span[] = [];
  for (const part of previewOf(revision).filter((part) => part.text)) {
    if (text) text += '\n\n';
    spans.push(
      ...part.spans.map((span) => ({ ...span, start: span.start + text.length, end: span.end + text.length })),
    );
    text += part.text;
  }
  return { text, spans };
}

/** The whole post. Its links and quotes are text, so that no address is hidden and the draft can be boxed as one quote. */
export function shownDraft(revision: StoredRevision, { alters }: Alters): StyledText & { isSpeltOut: boolean } {
  const written = writeOutLinksAndQuotes(joinParts(revision));
  const shown = replaceAll(revealStyled(written), alters, spellCharacter);
  return { ...shown, isSpeltOut: shown.text !== written.text.replaceAll('\r\n', '\n') };
}

export function sliceStyled({ text, spans }: StyledText, from: number, to = text.length): StyledText {
  return {
    text: text.slice(from, to),
    spans: spans
      .filter(({ start, end }) => start < to && end > from)
      .map((span) => ({ ...span, start: Math.max(span.start, from) - from, end: Math.min(span.end, to) - from })),
  };
}

export type CardStyle = 'bold' | 'italic' | 'strike' | 'code' | 'pre';

/** The draft in stretches that do not overlap. A heading or a mention is bold. Telegram allows code no other style. */
export function styledRuns(draft: StyledText): { start: number; text: string; styles: CardStyle[] }[] {
  // An email's table is a code block with styles inside, which would cut it into several blocks.
  const blocks = draft.spans.filter(({ style }) => style === 'pre');
  const isInBlock = (span: Span) => blocks.some(({ start, end }) => start <= span.start && span.end <= end);
  const spans = [...blocks, ...draft.spans.filter((span) => !isInBlock(span))];
  return stretchesOf({ ...draft, spans }).map(({ styles, ...stretch }) => {
    const code = styles.find((style) => style === 'pre' || style === 'code');
    const marks = styles.map((style) => (style === 'italic' || style === 'strike' ? style : 'bold'));
    return { ...stretch, styles: code ? [code] : [...new Set(marks)] };
  });
}
