import { spawnSync } from 'node:child_process';
import { createReadStream, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { readText } from './arguments.ts';

/** Gives `save` the argument, or standard input if that is `-`. With none, a person at a terminal gets an editor. */
export async function withNewText<Saved>(
  given: string | undefined,
  current: () => Promise<string> | string,
  save: (text: string) => Promise<Saved>,
): Promise<Saved> {
  if (given === undefined && process.stdin.isTTY) return editInEditor(await current(), save);
  return save(given === undefined || given === '-' ? await readText(process.stdin) : given);
}

/** Opens the text in the user's editor and gives the result to `save`. If that fails, the file is kept and named. */
export async function editInEditor<Saved>(text: string, save: (edited: string) => Promise<Saved>): Promise<Saved> {
  const folder = mkdtempSync(join(tmpdir(), 'ethos-edit-'));
  const file = join(folder, 'draft.txt');
  writeFileSync(file, text);
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  // The setting may hold arguments, as `code --wait` does.
  const { status } = spawnSync('sh', ['-c', `${editor} "$1"`, 'sh', file], { stdio: 'inherit' });
  let keep = false;
  try {
    if (status !== 0)
      throw new OutboxError(
        'INVALID_INPUT',
        `The editor (${editor}) failed, so nothing was changed. Set EDITOR to another.`,
      );
    keep = true;
    const written = await readText(createReadStream(file));
    // Editors add a final newline that nobody typed.
    const edited = text.endsWith('\n') ? written : written.replace(/\r?\n$/, '');
    keep = edited !== text;
    if (!keep) throw new OutboxError('INVALID_INPUT', 'The text is the same, so nothing was changed.');
    const saved = await save(edited);
    keep = false;
    return saved;
  } catch (error) {
    if (!keep) throw error;
    throw new OutboxError(
      error instanceof OutboxError ? error.code : 'INVALID_INPUT',
      `${messageOf(error)} Your edit is kept in ${file}.`,
    );
  } finally {
    if (!keep) rmSync(folder, { recursive: true });
  }
}
