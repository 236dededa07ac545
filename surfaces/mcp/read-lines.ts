import type { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';

/** Resolves when the input ends. Not readline, which also breaks at U+2028: JSON may hold that raw inside a string. */
export async function readLines(input: Readable, onLine: (line: string) => void): Promise<void> {
  let partial = '';
  input.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) if (line.trim()) onLine(line);
  });
  await finished(input).catch(() => {});
  if (input.readableEnded && partial.trim()) onLine(partial);
}
