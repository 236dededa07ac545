// The first check of the gate: can these arguments be a message at all?
import { OutboxError } from './errors.ts';
import { LIMITS } from './limits.ts';
import { looksLikeMarkdown } from './markdown/looks-like.ts';
import { cutsOf, partsOf, type Rendered } from './model/revision.ts';
import type { Source } from './model/source.ts';
import { FACTS } from './platforms/facts.ts';
import { isPlatform, PLATFORMS, type Platform } from './platforms/platform.ts';
import type { Address } from './platforms/platform-facts.ts';
import { revealLine } from './text/invisible.ts';
import { splitText } from './text/split.ts';
import { draftWarnings, partsWarning } from './text/warnings.ts';

export interface Destination extends Address {
  platform: Platform;
}

interface Addressed {
  platform: string;
  target: string;
  thread?: string | undefined;
}

export function checkAddress(
  { platform, target, thread }: Addressed,
  { subject, cc, bcc }: Partial<Source> = {},
): Destination {
  if (!isPlatform(platform)) {
    throw new OutboxError('INVALID_INPUT', `Unknown platform "${platform}". Expected one of: ${PLATFORMS.join(', ')}.`);
  }
  const destination = { platform, chatId: target, threadId: thread || undefined, subject, cc, bcc };
  const problem = FACTS[platform].addressProblem(destination);
  if (problem) throw new OutboxError('INVALID_INPUT', problem);
  return destination;
}

export function checkText({ text }: Source, hasFiles = false): void {
  const bytes = Buffer.byteLength(text);
  if (bytes > LIMITS.textBytes) {
    throw new OutboxError('TOO_LARGE', `The text is ${bytes} bytes, and the limit is ${LIMITS.textBytes} (64 KiB).`);
  }
  if (text.trim() === '' && (text !== '' || !hasFiles))
    throw new OutboxError('INVALID_INPUT', 'The text is empty, or only white space.');
  if (!text.isWellFormed()) {
    throw new OutboxError(
      'INVALID_INPUT',
      'The text is not well-formed Unicode: it holds a lone surrogate, as a cut emoji does.',
    );
  }
}

/** Where a plain text is cut into messages, and what its approver should be warned of. */
export function renderPlain({ text }: Source, platform: Platform): Rendered {
  const facts = FACTS[platform];
  const parts = splitText(text, facts);
  if (text !== '' && parts.some((part) => part.trim() === '')) {
    throw new OutboxError(
      'INVALID_INPUT',
      `The text holds a run of white space as long as a whole ${facts.label} message, which cannot be sent.`,
    );
  }
  return {
    cuts: cutsOf(parts),
    warnings: [...draftWarnings(text), ...partsWarning(parts.length, facts), ...facts.warnings(text)],
    looksLikeMarkdown: looksLikeMarkdown(text) || undefined,
  };
}

async function renderText(source: Source, platform: Platform): Promise<Rendered> {
  const isFormatted = source.format === 'markdown' && source.text !== '';
  if (!isFormatted && !source.mentions) return renderPlain(source, platform);
  const facts = FACTS[platform];
  const { dialect } = await facts.markdown();
  if (isFormatted) return (await import('./markdown/render.ts')).renderMarkdown(source, facts, dialect);

  const plain = renderPlain(source, platform);
  const parts = (await import('./markdown/mentions.ts')).markMentions(partsOf({ source, ...plain }), dialect);
  return parts ? { ...plain, cuts: undefined, parts } : plain;
}

function withFiles(source: Source, rendered: Rendered, platform: Platform): Rendered {
  if (!source.attachments) return rendered;
  const textParts = source.text === '' ? [] : partsOf({ source, ...rendered });
  return { ...rendered, cuts: undefined, parts: FACTS[platform].withFiles(textParts, source.attachments) };
}

/** The messages that a source makes on a platform, and what its approver should be warned of. */
export async function renderSource(source: Source, platform: Platform): Promise<Rendered> {
  checkText(source, source.attachments !== undefined);
  const rendered = withFiles(source, await renderText(source, platform), platform);
  const inSubject = draftWarnings(source.subject ?? '').map(({ code, message }) => ({
    code,
    message: `In the subject: ${message}`,
  }));
  const warnings = [...(rendered.warnings ?? []), ...inSubject];
  return { ...rendered, warnings: warnings.length > 0 ? warnings : undefined };
}

/** A tool's name heads its card and keys its gate, so it must read as what it is. */
export function checkToolName(tool: string): void {
  if (revealLine(tool) !== tool || tool.trim() !== tool) {
    throw new OutboxError('INVALID_INPUT', 'tool: the name holds invisible characters, a line break or outer spaces.');
  }
}
