// The message that holds the buttons for one or more items, on any platform. It is always made from the store, never
// from the message that was tapped.
import type { Config } from '../../shared/config/config.ts';
import { clip } from '../../shared/describe.ts';
import { laddersOf } from '../../shared/gate/trust.ts';
import { offeredActions } from '../../shared/model/actions.ts';
import { isInFlight } from '../../shared/model/life-cycle.ts';
import type { Attachment } from '../../shared/model/part.ts';
import { type Button, buttonsFor } from './buttons.ts';
import type { CardContent } from './content.ts';
import { previewsOf } from './previews.ts';
import { type Alters, type CardText, cardLine, sliceStyled } from './shown-text.ts';
import {
  briefStatusLines,
  fileLines,
  headerLines,
  imagesOf,
  itemUrl,
  type Lines,
  notShownLine,
  pieceLabel,
  remarks,
  statusLines,
} from './wording.ts';

const NOTE_LENGTH = 600;
const STATUS_LENGTH = 2000;
/** What a card keeps free, so that it still holds its draft once it says where its items stand. */
export const ROOM_FOR_STATUS = 200;
/** A notice must fit, however many recipients its header names. */
const NOTICE_HEADER_LENGTH = 1500;

export interface Card {
  header: string;
  /** Set apart from the rest, so that it cannot pose as a verdict or a status. Absent from a notice. */
  draft?: CardText;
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
export type WholeCard = Card & { id: string; draft: CardText };

/** What a platform can show. */
export interface CardFormat extends Alters {
  fits(card: Card): boolean;
  canShow(image: Attachment): boolean;
}

export function textCard(header: string): Card {
  return { header, notes: [], buttons: [] };
}

function paragraph(lines: Lines, format: CardFormat, lineLength = Number.POSITIVE_INFINITY) {
  return lines.flatMap((words) => (words ? [clip(cardLine(words, format), lineLength)] : [])).join('\n');
}

/** The lines share a length, so that a notice for twenty destinations fits too. */
function statusParagraph(content: CardContent, format: CardFormat): string {
  const lines = statusLines(content);
  return paragraph(lines, format, Math.min(NOTE_LENGTH, Math.floor(STATUS_LENGTH / lines.length)));
}

export function wholeCard(
  content: CardContent,
  format: CardFormat,
  config: Config,
  status = statusParagraph(content, format),
): WholeCard {
  const { id, members } = content;
  const [{ item, revision }] = members;
  const { draft, isSpeltOut } = previewsOf(members, format);
  const hasOnePost = members.length === 1 && item.state === 'sent' && revision === item.revision;
  return {
    id,
    header: paragraph(headerLines(content), format),
    draft,
    isFormatted: members.some(({ stored }) => stored.source.format === 'markdown'),
    notes: [
      paragraph(fileLines(content), format),
      ...remarks(content, isSpeltOut).map((lines) => paragraph(lines, format, NOTE_LENGTH)),
      status,
    ].filter(Boolean),
    link: hasOnePost ? item.receipt?.url : undefined,
    buttons: buttonsFor(content, true, laddersOf(config)),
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
  const { members, cuts } = content;
  const whole = wholeCard(content, format, config);
  const lacksImages = !cuts && imagesOf(content).length > 0;
  if (!content.unfit && !lacksImages) {
    const card = afterCuts(whole, cuts ?? []);
    if (format.fits(card)) return card;
    const brief = members.length > 1 && clip(paragraph(briefStatusLines(content), format), ROOM_FOR_STATUS);
    const shorter = brief && afterCuts(wholeCard(content, format, config, brief), cuts ?? []);
    if (shorter && format.fits(shorter)) return shorter;
  }

  const awaitsReader = members.some(
    ({ item, isCurrent }) => isCurrent && !isInFlight(item.state) && offeredActions(item).length > 0,
  );
  return {
    header: clip(whole.header, NOTICE_HEADER_LENGTH),
    notes: [awaitsReader ? notShownLine(content, config) : '', statusParagraph(content, format)].filter(Boolean),
    link: awaitsReader && config.webUrl ? itemUrl(members[0].item, config) : whole.link,
    buttons: buttonsFor(content, false, laddersOf(config)),
  };
}
