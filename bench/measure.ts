export interface Row {
  measure: string;
  ours: number;
  baseline: number;
  unit: string;
  /** The target for ours ÷ baseline. A row with neither is for information. */
  atMost?: number;
  atLeast?: number;
}

export type Section = () => Promise<Row[]>;

export function percentile(samples: number[], share: number): number {
  return samples.toSorted((a, b) => a - b)[Math.min(Math.floor(samples.length * share), samples.length - 1)] as number;
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Samples each contender in turn, so that a noisy moment falls on all of them. The first fifth only warms them up. */
export async function inTurn<Name extends string, Sample = number>(
  rounds: number,
  contenders: Record<Name, () => Promise<Sample>>,
) {
  const entries = (Object.entries(contenders) as [Name, () => Promise<Sample>][]).map(([name, sample]) => ({
    name,
    sample,
    samples: [] as Sample[],
  }));
  for (let round = -Math.ceil(rounds / 5); round < rounds; round++) {
    for (const { sample, samples } of entries) {
      const value = await sample();
      if (round >= 0) samples.push(value);
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, samples])) as Record<Name, Sample[]>;
}

/** Runs `work` for 0 to count - 1, so many at once. */
export async function inParallel<Result>(
  count: number,
  atOnce: number,
  work: (index: number) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  let next = 0;
  const worker = async () => {
    for (let index = next++; index < count; index = next++) results[index] = await work(index);
  };
  await Promise.all(Array.from({ length: atOnce }, worker));
  return results;
}

const WORDS = 'the release ships on Friday with café notes, 3 fixes & a new export 🚀 for every team.\n'.split(' ');
let drafts = 0;

/** Prose of exactly this many bytes, never the same twice. */
export function prose(bytes: number): string {
  let text = `Note ${++drafts}:`;
  for (let size = text.length, index = drafts; size < bytes - 16; index += 1 + (size % 3)) {
    const word = ` ${WORDS[index % WORDS.length]}`;
    text += word;
    size += Buffer.byteLength(word);
  }
  return text + '.'.repeat(bytes - Buffer.byteLength(text));
}

export function post(chat = 0, bytes = 280) {
  return { platform: 'telegram', target: String(1000 + chat), body: prose(bytes) };
}
