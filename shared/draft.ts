// The first check of the gate: can these arguments be a message at all?
import { OutboxError } from './errors.ts';
import { LIMITS } from './limits.ts';
import { cutsOf, type Source } from './model/revision.ts';
import type { Warning } from './model/warning.ts';
import { FACTS } from './platforms/facts.ts';
import { type Address, isPlatform, PLATFORMS, type Platform } from './platforms/platform.ts';
import { revealLine } from './text/invisible.ts';
import { splitText } from './text/split.ts';
import { draftWarnings } from './text/warnings.ts';

export interface Destination extends Address {
  platform: Platform;
}

interface Addressed {
  platform: string;
  target: string;
  thread?: string | undefined;
  subject?: string | undefined;
}

export function checkAddress({ platform, target, thread, subject }: Addressed): Destination {
  if (!isPlatform(platform)) {
    throw new OutboxError('INVALID_INPUT', `Unknown platform "${platform}". Expected one of: ${PLATFORMS.join(', ')}.`);
  }
  const destination = { platform, chatId: target, threadId: thread || undefined, subject };
  const problem = FACTS[platform].addressProblem(destination);
  if (problem) throw new OutboxError('INVALID_INPUT', problem);
  return destination;
}

/** Where the text is cut into messages, and what its approver should be warned of. */
export function checkText(
  { text, subject }: Source,
  platform: Platform,
): { cuts: number[] | undefined; warnings: Warning[] | undefined } {
  const bytes = Buffer.byteLength(text);
  if (bytes > LIMITS.textBytes) {
    throw new OutboxError('TOO_LARGE', `The text is ${bytes} bytes, and the limit is ${LIMITS.textBytes} (64 KiB).`);
  }
  if (text.trim() === '') throw new OutboxError('INVALID_INPUT', 'The text is empty, or only white space.');
  if (!text.isWellFormed()) {
    throw new OutboxError(
      'INVALID_INPUT',
      'The text is not well-formed Unicode: it holds a lone surrogate, as a cut emoji does.',
    );
  }
  const facts = FACTS[platform];
  const parts = splitText(text, facts);
  if (parts.some((part) => part.trim() === '')) {
    throw new OutboxError(
      'INVALID_INPUT',
      `The text holds a run of white space as long as a whole ${facts.label} message, which cannot be sent.`,
    );
  }
  const inSubject = draftWarnings(subject ?? '').map(({ code, message }) => ({
    code,
    message: `In the subject: ${message}`,
  }));
  const warnings = [...draftWarnings(text, facts), ...inSubject];
  return { cuts: cutsOf(parts), warnings: warnings.length > 0 ? warnings : undefined };
}

/** A tool's name heads its card and keys its gate, so it must read as what it is. */
export function checkToolName(tool: string): void {
  if (revealLine(tool) !== tool || tool.trim() !== tool) {
    throw new OutboxError('INVALID_INPUT', 'tool: the name holds invisible characters, a line break or outer spaces.');
  }
}
