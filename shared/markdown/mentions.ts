// Finds the tags that notify people, in a draft that asks for mentions.
import type { Part } from '../model/part.ts';
import type { Dialect, Run } from './block.ts';
import { styledRuns } from './styled.ts';

export function mentionRuns(text: string, { pattern, label }: NonNullable<Dialect['mentions']>): Run[] {
  return text
    .split(new RegExp(`(${pattern.source})`))
    .map((piece, index) => (index % 2 ? { text: label(piece), mention: piece } : { text: piece }));
}

/** The parts of a plain text, each shown with its mentions marked. Nothing, if it has none. */
export function markMentions(parts: Part[], { mentions }: Dialect): Part[] | undefined {
  if (!mentions || !parts.some(({ text }) => mentions.pattern.test(text))) return undefined;
  return parts.map(({ text }) => ({ text, shown: styledRuns(mentionRuns(text, mentions)) }));
}
