// A card's preamble is the messages that must arrive before the one with its buttons: each image, then the start of a
// draft that is too long for one message. They are sent once for each round, and never edited.
import { isGroupId } from '../../queues/groups.ts';
import type { Attachment } from '../../shared/model/part.ts';
import { splitText } from '../../shared/text/split.ts';
import { afterCuts, type Card, type CardFormat, ROOM_FOR_STATUS, type WholeCard } from './card.ts';
import type { CardContent } from './content.ts';
import { sliceStyled } from './shown-text.ts';
import { imagesOf, pieceLabel, revisionLabel } from './wording.ts';

const MESSAGES_PER_PREVIEW = 3;

export type PreambleMessage = { card: Card } | { image: Attachment; caption: string };

const maxMessages = ({ draft }: WholeCard) => MESSAGES_PER_PREVIEW * (draft.captions?.length ?? 1);

function pageOf(whole: WholeCard, from: number, to: number, number: number, count: number): Card {
  return {
    header: `${whole.header.split('\n', 1)[0]}\n${pieceLabel('Message', number, count, whole.id)}`,
    draft: sliceStyled(whole.draft, from, to),
    isFormatted: whole.isFormatted,
    notes: ['The rest follows, with the buttons, unless it is decided first.'],
    buttons: [],
    isSilent: true,
  };
}

/** The end of the longest page that starts at `from`, fits, and leaves something for the next message. */
function pageEnd(whole: WholeCard, from: number, format: CardFormat): number {
  const { text } = whole.draft;
  let [fitting, tooLong] = [from, text.length];
  while (tooLong - fitting > 1) {
    const middle = Math.floor((fitting + tooLong) / 2);
    if (format.fits(pageOf(whole, from, middle, maxMessages(whole), maxMessages(whole)))) fitting = middle;
    else tooLong = middle;
  }
  if (fitting === from) return from;
  const [page = ''] = splitText(text.slice(from), { maxLength: fitting - from, lengthOf: ({ length }) => length });
  return from + page.length;
}

/** Where each message but the first begins in the shown draft. Undefined if it needs too many. */
export function cutsFor(whole: WholeCard, format: CardFormat): number[] | undefined {
  const withStatus = { ...whole, notes: [...whole.notes, 'x'.repeat(ROOM_FOR_STATUS)] };
  // A group's status grows while it is being decided, as destinations are left out.
  if (format.fits(isGroupId(whole.id) ? withStatus : whole)) return [];
  const cuts: number[] = [];
  while (cuts.length + 1 < maxMessages(whole)) {
    const from = cuts.at(-1) ?? 0;
    const end = pageEnd(whole, from, format);
    if (end === from) break;
    cuts.push(end);
    if (format.fits(afterCuts(withStatus, cuts))) return cuts;
  }
  return undefined;
}

export function preambleOf(content: CardContent, whole: WholeCard, cuts: number[]): PreambleMessage[] {
  const images = imagesOf(content).map((image, index, { length }) => ({
    image,
    caption: `${pieceLabel('Image', index + 1, length, whole.id)}, ${revisionLabel(content)}`,
  }));
  const pages = cuts.map((end, index) => ({
    card: pageOf(whole, cuts[index - 1] ?? 0, end, index + 1, cuts.length + 1),
  }));
  return [...images, ...pages];
}
