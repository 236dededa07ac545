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

export function confirmationQuestion({ label }: ItemAction, { explanation }: Prompt): string {
  return `${revealLine(explanation)} ${label}? [y/N] `;
}

export function isYes(answer: string | undefined): boolean {
  return /^y(es)?$/i.test(answer ?? '');
}
