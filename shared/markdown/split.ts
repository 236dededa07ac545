// Shares blocks out among messages. What fits is found by writing the message, so every limit of a platform counts.
import { splitText } from '../text/split.ts';
import { type Block, sliceRuns, textOf, trimRuns } from './block.ts';
import { tooComplex } from './complexity.ts';

type Fits = (blocks: Block[]) => boolean;

export function splitBlocks(blocks: Block[], fits: Fits): Block[][] {
  const parts: Block[][] = [];
  const rest = [...blocks];
  while (rest.length > 0) {
    const count = largest(rest.length, parts.at(-1)?.length ?? 32, (size) => fits(rest.slice(0, size)));
    const part = rest.splice(0, count);
    const next = rest[0];
    if (next && !fits([next])) {
      // It has to be cut anyway, so it starts here if a good piece of it fits.
      const [head, tail] = cutBlock(next, (piece) => fits([...part, piece]));
      if (count === 0 && head.runs.length === 0) throw tooComplex('holds a link too long for one message');
      if (count === 0 || textOf(head.runs).length >= 200) {
        part.push(head);
        rest.splice(0, 1, ...(tail.runs.length > 0 ? [tail] : []));
      }
    } else if (next && count > 1 && isTitle(part[count - 1])) rest.unshift(...part.splice(-1));
    parts.push(part);
  }
  return parts;
}

const isTitle = (block?: Block) => block?.kind === 'heading';

/** The largest size up to `most` that passes, or 0. It strides out from `guess`, so a good guess takes few tries. */
function largest(most: number, guess: number, passes: (size: number) => boolean): number {
  let [low, high] = [0, most + 1];
  for (let size = Math.min(guess, most), stride = Math.ceil(guess / 16); low < size && size < high; stride *= 4) {
    if (passes(size)) [low, size] = [size, Math.min(size + stride, most)];
    else [high, size] = [size, size - stride];
  }
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (passes(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** Both halves keep the block's kind and quote, which reopens its fence or its marks. */
function cutBlock(block: Block, fits: (head: Block) => boolean): [head: Block, tail: Block] {
  const text = textOf(block.runs);
  const headTo = (end: number) => ({ ...block, runs: trimRuns(sliceRuns(block.runs, 0, end), block.kind) });
  let room = largest(text.length, 2048, (end) => fits(headTo(end)));
  let cut = cutBefore(block, text, room);
  // A shorter piece can take more room, where the cut changes how it has to be marked.
  while (cut > 0 && !fits(headTo(cut))) {
    room = cut - 1;
    cut = cutBefore(block, text, room);
  }
  return [headTo(cut), { ...block, item: undefined, runs: trimRuns(sliceRuns(block.runs, cut), block.kind) }];
}

/** Where plain text would be cut, moved back to the start of any link, mention or code that it falls in. */
function cutBefore({ runs }: Block, text: string, room: number): number {
  if (room < 2) return 0;
  const measure = { maxLength: room, lengthOf: (piece: string) => piece.length };
  const cut = splitText(text.slice(0, 2 * room), measure)[0]?.length ?? 0;
  let start = 0;
  for (const run of runs) {
    const end = start + run.text.length;
    if (end > cut) return start > 0 && (run.url || run.mention || run.code) ? start : cut;
    start = end;
  }
  return cut;
}
