import type { Command } from 'commander';
import { OutboxError } from '../../../shared/errors.ts';
import { printing, type Result, wantsJson } from '../output.ts';
import { type Progress, withProgress } from '../progress.ts';

/** The action of a command that writes to a file or to standard output, where there is no room for a result. */
export function exporting<Options>(
  write: (file: string | undefined, progress: Progress, options: Options) => Promise<Result>,
) {
  return async function (this: Command, given: string | undefined, options: Options): Promise<void> {
    const file = given === '-' ? undefined : given;
    const onScreen = file === undefined && process.stdout.isTTY;
    const run = () => withProgress((progress) => write(file, progress, options), !onScreen);
    if (file !== undefined) return printing(run).call(this);
    if (wantsJson(this)) throw new OutboxError('INVALID_INPUT', 'With --json, name a file to export to.');
    await run();
  };
}
