import { OutboxError } from '../../shared/errors.ts';
import { stopRequested } from './shutdown.ts';

const WIDTH = 24;
const REDRAW_MS = 100;

/** Starts a stage of long work, and returns the function that counts its steps. */
export type Progress = (label: string, total?: number) => (steps?: number) => void;

function lineOf(label: string, done: number, total: number | undefined): string {
  if (!total) return `${label} ${done}`;
  // A live store may have grown since it was counted.
  const share = Math.min(done / total, 1);
  return `${label} [${'#'.repeat(share * WIDTH).padEnd(WIDTH, '-')}] ${Math.floor(share * 100)}%`;
}

/**
 * Shows a bar on standard error, at a terminal only. After Ctrl-C the next step throws, so that the work ends between
 * two writes and removes its temporary files.
 */
export async function withProgress<Result>(
  work: (progress: Progress) => Promise<Result>,
  visible = true,
): Promise<Result> {
  const draw = (line: string) => visible && process.stderr.isTTY && process.stderr.write(`\r${line}\x1b[K`);
  let stopped = false;
  void stopRequested().then(() => {
    stopped = true;
  });
  try {
    return await work((label, total) => {
      let [done, drawnAt] = [0, 0];
      return (steps = 1) => {
        if (stopped) throw new OutboxError('CONFLICT', 'Stopped before the end. Run the same command again to finish.');
        done += steps;
        if (Date.now() - drawnAt < REDRAW_MS) return;
        drawnAt = Date.now();
        draw(lineOf(label, done, total));
      };
    });
  } finally {
    draw('');
  }
}

export async function* counted<Value>(
  values: AsyncIterable<Value> | Iterable<Value>,
  step: () => void,
): AsyncGenerator<Value> {
  for await (const value of values) {
    step();
    yield value;
  }
}
