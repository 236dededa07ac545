// The steps of setup are written once, against this interface. At a terminal it asks; without one it names the flag.
import { readFileSync } from 'node:fs';
import { OutboxError } from '../../../shared/errors.ts';
import { credentialKind } from '../../../shared/text/credentials.ts';

export interface Question {
  flag: string;
  message: string;
  suggestion?: string | undefined;
  isSecret?: boolean;
  /** Why the answer will not do. It must not repeat a secret. */
  problem(answer: string): string | undefined | Promise<string | undefined>;
}

export interface Choice<Value> {
  value: Value;
  label: string;
}

export interface Dialogue {
  /** Absent without a terminal, where nobody is there to send the bot a message. */
  cancelled?: AbortSignal;
  ask(question: Question): Promise<string>;
  choose<Value extends string>(flag: string, message: string, choices: Choice<Value>[]): Promise<Value>;
  /** Any number of the choices, and none without a terminal. */
  offer(message: string, choices: Choice<string>[]): Promise<string[]>;
  say(text: string): void;
  warn(text: string): void;
}

export function missingFlag(flag: string): OutboxError {
  const example = 'ethos setup --platform telegram --token-file <file> --owner <user id> --chat <id> --name news';
  return new OutboxError(
    'INVALID_INPUT',
    `There is no terminal to ask at, so give ${flag}. Nothing was written. For example:\n  ${example}\nSlack also needs --app-token-file, and Discord needs no --owner.`,
  );
}

function readSecret(flag: string, file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (error) {
    // The name is not repeated, since it may be the secret itself.
    const { code } = error as NodeJS.ErrnoException;
    throw new OutboxError('INVALID_INPUT', `${flag} takes the name of a file, and that one cannot be read (${code}).`);
  }
}

/** The flag's value, checked as a typed answer would be, or else the answer. A secret's flag names a file. */
export async function answer(dialogue: Dialogue, given: string | undefined, question: Question): Promise<string> {
  // A model's key would pass for a model's name, and be written to config.yaml.
  function problemWith(text: string) {
    const kind = !question.isSecret && credentialKind(text);
    return kind ? `That looks like ${kind}, which does not belong here.` : question.problem(text);
  }
  if (given === undefined) return dialogue.ask({ ...question, problem: problemWith });
  const value = (question.isSecret ? readSecret(question.flag, given) : given).trim();
  const problem = await problemWith(value);
  if (problem) throw new OutboxError('INVALID_INPUT', `${question.flag}: ${problem}`);
  return value;
}

export function matching(pattern: RegExp, problem: string): (answer: string) => string | undefined {
  return (answer) => (pattern.test(answer) ? undefined : problem);
}

export const tokenProblem = matching(/^[!-~]+$/, 'That is empty, or holds a character that no token has.');

/** `name`, or else the first of `name-2`, `name-3` and so on that is free. */
export function unusedName(name: string, isTaken: (name: string) => boolean): string {
  let unused = name;
  for (let number = 2; isTaken(unused); number++) unused = `${name}-${number}`;
  return unused;
}
