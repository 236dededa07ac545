// Exports and backups on disk: one JSON object a line.
import { createReadStream, createWriteStream, existsSync, fchmodSync, fstatSync } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { inBatches } from '../../../queues/archive/batches.ts';
import { messageOf, OutboxError } from '../../../shared/errors.ts';
import { reveal } from '../../../shared/text/invisible.ts';

const WRITE_LENGTH = 64 * 1024;

export async function* jsonLines(records: AsyncIterable<object>): AsyncGenerator<string> {
  for await (const record of records) {
    // Some readers end a line at these two.
    yield `${JSON.stringify(record).replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`)}\n`;
  }
}

async function* chunksOf(lines: AsyncIterable<string>, show = (text: string) => text): AsyncGenerator<string> {
  for await (const batch of inBatches(lines, WRITE_LENGTH, (line) => line.length)) yield show(batch.join(''));
}

/** A file gets its name only once it is whole and on disk. With no file, the lines go to standard output. */
export async function writeLines(file: string | undefined, lines: AsyncIterable<string>): Promise<void> {
  if (file === undefined) {
    const output = fstatSync(1);
    if (output.isFile() && output.uid === process.getuid?.()) fchmodSync(1, 0o600);
    const chunks = chunksOf(lines, process.stdout.isTTY ? reveal : undefined);
    return pipeline(chunks, process.stdout, { end: false }).catch((error) => {
      // A reader such as `head` has had enough. That needs no message, but the export is not whole.
      if (error.code !== 'EPIPE') throw error;
      process.exitCode = 1;
    });
  }
  if (existsSync(file)) {
    throw new OutboxError(
      'INVALID_INPUT',
      `${file} exists, and is never overwritten. Name another file, or remove it.`,
    );
  }
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(chunksOf(lines), createWriteStream(partial, { flags: 'wx', mode: 0o600, flush: true }));
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    if (error instanceof OutboxError) throw error;
    throw new OutboxError('INVALID_INPUT', `Cannot write ${file} (${messageOf(error)}).`);
  }
}

/** How the file starts, which tells its format. */
export async function openingOf(file: string): Promise<string> {
  try {
    if (!(await stat(file)).isFile()) throw new Error('it is not a regular file');
    return (await createReadStream(file, { end: 255, encoding: 'utf8' }).toArray()).join('').trimStart();
  } catch (error) {
    throw new OutboxError('INVALID_INPUT', `Cannot read ${file} (${messageOf(error)}).`);
  }
}

function objectIn(line: string): object | undefined {
  try {
    return line.startsWith('{') ? JSON.parse(line) : undefined;
  } catch {
    // The parser's message quotes the line, which may hold a draft.
    return undefined;
  }
}

/** Not readline, which reads a thousand lines ahead: of a file's pieces, that is hundreds of megabytes. */
async function* linesOf(file: string): AsyncGenerator<string> {
  let partial = '';
  let isAfterCr = false;
  for await (const chunk of createReadStream(file, 'utf8')) {
    // A CRLF that is cut between two chunks is one line end.
    const lines: string[] = chunk.slice(isAfterCr && chunk.startsWith('\n') ? 1 : 0).split(/\r\n?|\n/);
    isAfterCr = chunk.endsWith('\r');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    yield* lines;
  }
  yield partial;
}

/** Each line that is not blank, with its object if it is one. */
export async function* readLines(file: string): AsyncGenerator<{ line: number; record: object | undefined }> {
  let line = 0;
  for await (const text of linesOf(file)) {
    line++;
    if (text.trim() !== '') yield { line, record: objectIn(text.trim()) };
  }
}
