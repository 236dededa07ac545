import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';
import type { ItemAction, Prompt } from '../../shared/model/actions.ts';
import { revealLine } from '../../shared/text/invisible.ts';

/** Reads one line from a terminal. Undefined after Ctrl-C or Ctrl-D. */
export function ask(input: Readable, output: Writable, question: string): Promise<string | undefined> {
  const lines = createInterface({ input, output, terminal: true });
  return new Promise((resolve) => {
    lines.once('close', () => resolve(undefined));
    lines.question(question, (answer) => {
      resolve(answer.trim());
      lines.close();
    });
  });
}

/** Only `y` or `yes`, and then Enter, is a yes. */
export async function confirm(input: Readable, output: Writable, question: string): Promise<boolean> {
  return /^y(es)?$/i.test((await ask(input, output, `${revealLine(question)} [y/N] `)) ?? '');
}

export function confirmationQuestion({ label }: ItemAction, { explanation }: Prompt): string {
  return `${explanation} ${label}?`;
}

/** Where a question reaches the person who typed the command, even with one output redirected. Undefined in a script. */
export function personsScreen(): Writable | undefined {
  return process.stdin.isTTY ? [process.stderr, process.stdout].find(({ isTTY }) => isTTY) : undefined;
}
