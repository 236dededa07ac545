// Checks a log against its seals, in one pass and in constant memory, and names the first row that is wrong.
import {
  type ChainRecord,
  EMPTY_HEAD,
  type End,
  MARK_LENGTH,
  nextHead,
  ROWS_PER_SEAL,
  rowDigest,
  type Seal,
} from './chain.ts';

export interface Fault {
  kind: 'altered' | 'missing' | 'inserted' | 'reordered' | 'truncated' | 'head';
  message: string;
  /** The marks of a row that was not in its place, and of one that should not have been. Either may turn up later. */
  lost?: string | undefined;
  stray?: string | undefined;
  row?: number;
}

export interface Verdict {
  rows: number;
  sealed: number;
  unsealed: number;
  head: string;
  /** How many rows the log held when it had the kept head. */
  keptAt?: number | undefined;
  fault?: Fault | undefined;
}

type Seen = { id: string; mark: string };
type Sealed = Omit<Seal, 'marks'>;

function marksOf({ marks }: Seal): string[] {
  return marks.match(new RegExp(`.{1,${MARK_LENGTH}}`, 'gs')) ?? [];
}

function faultInBatch(before: Sealed, seen: Seen[], seal: Seal, head: string): Fault | undefined {
  const marks = marksOf(seal);
  const batch = `rows ${before.rows + 1} to ${seal.rows}`;
  if (before.rows + marks.length !== seal.rows) {
    return { kind: 'missing', message: `A seal is missing or altered after row ${before.rows}.` };
  }
  let index = 0;
  while (index < marks.length && marks[index] === seen[index]?.mark) index++;
  const [wanted, found] = [marks[index], seen[index]];
  if (wanted === undefined && !found) {
    if (seal.head === head && seal.id === seen.at(-1)?.id) return undefined;
    return { kind: 'altered', message: `The seal of ${batch} does not match them: it, or one of them, was altered.` };
  }

  const row = before.rows + index + 1;
  const name = `Row ${row} (${found?.id})`;
  if (head === seal.head) return { kind: 'altered', message: `The seal of ${batch} was altered.` };
  const wantedComesLater = seen.slice(index).some(({ mark }) => mark === wanted);
  const foundBelongsLater = found && marks.includes(found.mark, index);
  if (wantedComesLater && foundBelongsLater) return { kind: 'reordered', row, message: `${name} is out of order.` };
  if (!found || foundBelongsLater) {
    const place = row === 1 ? 'the first' : `after ${seen[index - 1]?.id ?? before.id}`;
    return { kind: 'missing', row, lost: wanted, message: `Row ${row} (${place}) is missing.` };
  }
  if (wanted === undefined || wantedComesLater) {
    return { kind: 'inserted', row, stray: found.mark, message: `${name} was inserted: no seal covers it.` };
  }
  return { kind: 'altered', row, lost: wanted, message: `${name} was altered.` };
}

function faultAtEnd(end: End, { rows, sealed }: Verdict, digest: string): Fault | undefined {
  if (end.sealed > sealed) return { kind: 'missing', message: `A seal is missing after row ${sealed}.` };
  if (end.rows === rows && end.sealed === sealed && end.digest === digest) return undefined;
  const message = `The end record does not match: it counts ${end.rows} rows, and there are ${rows}.`;
  if (end.rows > rows) return { kind: 'truncated', message: `${message} Some unsealed ones are missing.` };
  if (end.rows < rows) return { kind: 'inserted', message: `${message} Some unsealed ones were inserted.` };
  return {
    kind: 'altered',
    message: `The end record, or one of the last ${rows - sealed} rows (unsealed), was altered.`,
  };
}

/** `keptHead` is a head printed earlier and kept elsewhere. Without one, a log rewritten with its seals verifies. */
export async function checkChain(
  records: AsyncIterable<ChainRecord | { end: End }>,
  keptHead?: string,
): Promise<Verdict> {
  const verdict: Verdict = { rows: 0, sealed: 0, unsealed: 0, head: EMPTY_HEAD };
  let before: Sealed = { id: '', rows: 0, head: EMPTY_HEAD };
  let seen: Seen[] = [];
  let head = EMPTY_HEAD;
  let ended = false;
  if (keptHead === head) verdict.keptAt = 0;
  const turnedUp = (row?: number): Fault => ({ kind: 'reordered', row, message: `Row ${row} is out of order.` });

  for await (const record of records) {
    const { fault } = verdict;
    if (ended) verdict.fault ??= { kind: 'inserted', message: 'Something was inserted after the end record.' };
    if ('end' in record) {
      verdict.fault ??= faultAtEnd(record.end, verdict, head);
      ended = true;
    } else if ('seal' in record) {
      if (fault?.stray && marksOf(record.seal).includes(fault.stray)) verdict.fault = turnedUp(fault.row);
      verdict.fault ??= faultInBatch(before, seen, record.seal, head);
      [before, seen, verdict.sealed, verdict.head] = [record.seal, [], verdict.rows, record.seal.head];
    } else {
      const digest = rowDigest(record);
      const mark = digest.slice(0, MARK_LENGTH);
      head = nextHead(head, digest);
      verdict.rows++;
      if (head === keptHead) verdict.keptAt = verdict.rows;
      if (fault?.lost === mark) verdict.fault = turnedUp(fault.row);
      // The unsealed tail can be of any length, and no seal is longer than this.
      if (seen.length <= 2 * ROWS_PER_SEAL) seen.push({ id: record.id, mark });
    }
  }

  if (!ended) {
    const message = `It is cut short after row ${verdict.rows}: the end record is missing.`;
    verdict.fault ??= { kind: 'truncated', message };
  }
  if (keptHead !== undefined && verdict.keptAt === undefined) {
    const message = `It never had the head ${keptHead}: it was cut short or rewritten, or it is an older or another log.`;
    verdict.fault ??= { kind: 'head', message };
  }
  return { ...verdict, unsealed: verdict.rows - verdict.sealed };
}
