// The message that holds an item's buttons, on any platform. It is always made from the store, never from the message
// that was tapped.
import type { Config } from '../../shared/config/config.ts';
import { clip } from '../../shared/describe.ts';
import { offeredActions } from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';
import { isInFlight } from '../../shared/model/life-cycle.ts';
import type { Attachment, StyledText } from '../../shared/model/part.ts';
import type { StoredRevision } from '../../shared/model/revision.ts';
import { laddersOf } from '../../shared/trust.ts';
import { type Button, buttonsFor } from './buttons.ts';
import { type Alters, cardLine, shownDraft, sliceStyled } from './shown-text.ts';
import { fileLines, headerLines, imagesOf, itemUrl, type Lines, notShownLine, pieceLabel, remarks } from './wording.ts';

const NOTE_LENGTH = 600;
/** A notice must fit, however many recipients its header names. */
const NOTICE_HEADER_LENGTH = 1500;

export interface Card {
  header: string;
  /** Set apart from the rest, so that it cannot pose as a verdict or a status. Absent from a notice. */
  draft?: StyledText;
  /** The draft is Markdown, so its spans are shown. Any other is shown character for character. */
  isFormatted?: boolean;
  notes: string[];
  /** An address in the notes, for a platform that does not make plain text clickable. */
  link?: string | undefined;
  buttons: Button[][];
  /** It need not ring a phone, because the message with the buttons follows. */
  isSilent?: boolean;
}

/** With all of its draft, whether or not that fits one message. */
export type WholeCard = Card & { id: string; draft: StyledText };

/** What a platform can show. */
export interface CardFormat extends Alters {
  fits(card: Card): boolean;
  canShow(image: Attachment): boolean;
}

export interface CardContent {
  item: Item;
  /** The card's own revision, which an edit may have superseded. */
  revision: number;
  stored: StoredRevision;
  sender: string;
  status: string | undefined;
  /** Whether the card is of the item's present round. Only then has it buttons. */
  isCurrent: boolean;
  /** As in the card's record. */
  cuts?: number[] | undefined;
  unfit?: boolean | undefined;
}

export function textCard(header: string): Card {
  return { header, notes: [], buttons: [] };
}

function paragraph(lines: Lines, format: CardFormat, lineLength = Number.POSITIVE_INFINITY) {
  return lines.flatMap((words) => (words ? [clip(cardLine(words, format), lineLength)] : [])).join('\n');
}

export function wholeCard(content: CardContent, format: CardFormat, config: Config): WholeCard {
  const { item, revision, stored } = content;
  const { isSpeltOut, ...draft } = shownDraft(stored, format);
  const isLatest = revision === item.revision;
  const notes = [...(isLatest ? remarks(item, stored.context, isSpeltOut) : []), [content.status]];
  return {
    id: item.id,
    header: paragraph(headerLines(item, revision, stored.source, content.sender), format),
    draft,
    isFormatted: stored.source.format === 'markdown',
    notes: [
      paragraph(fileLines(item, stored.source), format),
      ...notes.map((lines) => paragraph(lines, format, NOTE_LENGTH)),
    ].filter(Boolean),
    link: item.state === 'sent' && isLatest ? item.receipt?.url : undefined,
    buttons: content.isCurrent ? buttonsFor(item, true, laddersOf(config)) : [],
  };
}

/** The card with only the draft's last piece. */
export function afterCuts(whole: WholeCard, cuts: number[]): Card {
  const from = cuts.at(-1);
  if (from === undefined) return whole;
  const header = `${whole.header}\n${pieceLabel('Message', cuts.length + 1, cuts.length + 1, whole.id)}, which begins above`;
  return { ...whole, header, draft: sliceStyled(whole.draft, from) };
}

/** A notice that approves nothing, unless every image and all of the text is on this message or arrived before it. */
export function composeCard(content: CardContent, format: CardFormat, config: Config): Card {
  const { item, stored, isCurrent, cuts } = content;
  const whole = wholeCard(content, format, config);
  const card = afterCuts(whole, cuts ?? []);
  const lacksImages = !cuts && imagesOf(stored.source).length > 0;
  if (!content.unfit && !lacksImages && format.fits(card)) return card;

  const awaitsReader = isCurrent && !isInFlight(item.state) && offeredActions(item).length > 0;
  const status = paragraph([content.status], format, NOTE_LENGTH);
  return {
    header: clip(whole.header, NOTICE_HEADER_LENGTH),
    notes: [awaitsReader ? notShownLine(item, stored.source, config) : '', status].filter(Boolean),
    link: awaitsReader && config.webUrl ? itemUrl(item, config) : whole.link,
    buttons: isCurrent ? buttonsFor(item, false, laddersOf(config)) : [],
  };
}
