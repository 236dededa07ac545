// Users' text as a card shows it: with nothing that the chat could hide, be it a character or a link's address.
import type { Span, StyledText } from '../../shared/model/part.ts';
import { previewOf, type StoredRevision } from '../../shared/model/revision.ts';
import { argumentRows } from '../../shared/text/argument-rows.ts';
import { parseJson } from '../../shared/text/exact-json.ts';
import { reveal, revealLine, spellCharacter } from '../../shared/text/invisible.ts';
import { replaceAll, revealStyled, stretchesOf, writeOutLinksAndQuotes } from '../../shared/text/styled-text.ts';

export interface Alters {
  /** Visible characters that the platform would still change. Global. */
  alters: RegExp;
}

/** A draft, or the previews of one. Each caption is the card's own words, and is shown outside the boxes. */
export interface CardText extends StyledText {
  captions?: Range[] | undefined;
}

type Range = Pick<Span, 'start' | 'end'>;

const shifted = <Moved extends Range>(ranges: Moved[], by: number) =>
  ranges.map((range) => ({ ...range, start: range.start + by, end: range.end + by }));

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
    spans.push(...shifted(part.spans, text.length));
    text += part.text;
  }
  return { text, spans };
}

export interface ShownDraft {
  draft: CardText;
  /** It holds a character that had to be spelt out. */
  isSpeltOut: boolean;
}

function show(written: StyledText, { alters }: Alters): ShownDraft {
  const draft = replaceAll(revealStyled(written), alters, spellCharacter);
  return { draft, isSpeltOut: draft.text !== written.text.replaceAll('\r\n', '\n') };
}

/** The whole post. Its links and quotes are text, so that no address is hidden and the draft can be boxed as one quote. */
export function shownDraft(revision: StoredRevision, format: Alters): ShownDraft {
  return show(writeOutLinksAndQuotes(joinParts(revision)), format);
}

/** A tool call's arguments, one to a line. Each line of a longer text is marked, so that it cannot pass for an argument. */
export function shownArguments({ source }: StoredRevision, format: Alters): ShownDraft {
  const lines = argumentRows(parseJson(source.text))?.map(({ path, value }) =>
    value.includes('\n') ? `${path}:${`\n${value}`.replaceAll('\n', '\n▎')}` : `${path}: ${value}`,
  );
  return show({ text: lines?.join('\n') ?? source.text, spans: [] }, format);
}

export function joinPreviews(previews: { caption: string; draft: CardText }[]): CardText {
  const joined = { text: '', spans: [] as Span[], captions: [] as Range[] };
  for (const { caption, draft } of previews) {
    const start = joined.text.length;
    joined.text += `${start > 0 ? '\n\n' : ''}${caption}\n`;
    joined.captions.push({ start, end: joined.text.length });
    joined.captions.push(...shifted(draft.captions ?? [], joined.text.length));
    joined.spans.push(...shifted(draft.spans, joined.text.length));
    joined.text += draft.text;
  }
  return joined;
}

export function sliceStyled({ text, spans, captions }: CardText, from: number, to = text.length): CardText {
  const slice = <Sliced extends Range>(ranges: Sliced[]) =>
    ranges
      .filter(({ start, end }) => start < to && end > from)
      .map((range) => ({ ...range, start: Math.max(range.start, from) - from, end: Math.min(range.end, to) - from }));
  return { text: text.slice(from, to), spans: slice(spans), captions: captions && slice(captions) };
}

/** The stretches that are set apart as the draft, each with the caption before it. Either may be empty. */
export function boxesOf({ text, captions = [] }: CardText): (Range & { caption: string })[] {
  return [{ start: 0, end: 0 }, ...captions].map(({ start, end }, index) => ({
    caption: text.slice(start, end).trim(),
    start: end,
    end: captions[index]?.start ?? text.length,
  }));
}

type CardStyle = 'bold' | 'italic' | 'strike' | 'code' | 'pre';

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
