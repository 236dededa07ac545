import type { Command } from 'commander';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { stringifyJson } from '../../shared/text/exact-json.ts';
import { reveal, revealLine } from '../../shared/text/invisible.ts';
import { localTime } from './times.ts';

export interface Result {
  json: object;
  /** Printed as it is: whatever came from a user has been through `reveal`. */
  text: string;
}

/** JSON leaves DEL and the C1 controls raw, and a terminal may execute those. */
function printJson(value: object): void {
  const line = stringifyJson(value).replace(
    /[\u007f-\u009f]/g,
    (control) => `\\u00${control.charCodeAt(0).toString(16)}`,
  );
  process.stdout.write(`${line}\n`);
}

export function wantsJson(command: Command): boolean {
  return command.optsWithGlobals().json === true;
}

/** Makes a commander action of a function that returns a result, and prints that as text or as JSON. */
export function printing<Args extends unknown[]>(run: (...args: Args) => Promise<Result>) {
  return async function (this: Command, ...args: Args): Promise<void> {
    const { json, text } = await run(...args);
    if (wantsJson(this)) printJson({ ok: true, ...json });
    else process.stdout.write(`${text}\n`);
  };
}

export function printFailure(error: unknown, json: boolean): void {
  process.exitCode = 1;
  const code = error instanceof OutboxError ? error.code : 'INTERNAL';
  // Scripts written for Ethos know a conflict as INVALID_INPUT.
  if (json)
    printJson({ ok: false, error: { code: code === 'CONFLICT' ? 'INVALID_INPUT' : code, message: messageOf(error) } });
  else process.stderr.write(`${reveal(messageOf(error))}\n`);
}

/** A line for the user that is no part of the result, so a pipe does not get it. */
export function printNote(line: string): void {
  process.stderr.write(`${revealLine(line)}\n`);
}

/** Text that is left out if it is empty, false or absent. */
type Optional = string | false | null | undefined;

export const asLines = (...lines: Optional[]) => lines.filter(Boolean).join('\n');
export const asParagraphs = (...paragraphs: Optional[]) => paragraphs.filter(Boolean).join('\n\n');

/** Padded columns, two spaces apart, or `ifEmpty` in place of a header alone. */
export function table(header: string[], rows: (string | number)[][], ifEmpty?: string): string {
  if (rows.length === 0 && ifEmpty) return ifEmpty;
  const lines = [header, ...rows].map((row) => row.map((cell) => revealLine(String(cell))));
  const widths = header.map((_, column) =>
    lines.reduce((widest, line) => Math.max(widest, line[column]?.length ?? 0), 0),
  );
  return lines
    .map((line) =>
      line
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Local for a person at a terminal, and ISO 8601 for a script. */
export function shownTime(ms: number): string {
  return process.stdout.isTTY ? localTime(ms) : isoTime(ms);
}

/** Enough of a hash for a person to compare. */
export const shortHash = (hash: string) => hash.slice(0, 12);

export function isoTime(ms: number): string {
  return new Date(ms).toISOString();
}
