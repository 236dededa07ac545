// Lays a revision's files out among the parts of its text, so that each part is one call to the platform.
import { OutboxError } from '../errors.ts';
import { MIB } from '../file-size.ts';
import type { Attachment, Part } from '../model/part.ts';

/** The most that one part's files come to, so that its upload ends within the time that a claim lasts. */
const PART_BYTES = 25 * MIB;

export interface FileRules {
  label: string;
  /** How many files one call takes. */
  perPart: number;
  partBytes?: number;
  altLength?: number;
  /** Why the platform cannot take this file, in words that follow its name. */
  problem?(file: Attachment): string | undefined;
  /** Neighbouring files share a call only if they are of one kind. */
  kindOf?(file: Attachment): unknown;
  /** Whether the text can go in the call that sends this file. */
  takesCaption(text: Part, file: Attachment): boolean;
}

export function sizeProblem({ bytes }: Attachment, mebibytes: number, what: string): string | undefined {
  const limit = mebibytes * MIB;
  return bytes > limit ? `is ${bytes} bytes, and the limit for ${what} is ${limit} (${mebibytes} MiB)` : undefined;
}

export function totalBytes(files: readonly Attachment[] = []): number {
  return files.reduce((sum, { bytes }) => sum + bytes, 0);
}

function checkFile(file: Attachment, { label, problem, altLength = Number.POSITIVE_INFINITY }: FileRules): void {
  const given = file.alt?.length ?? 0;
  const why =
    given > altLength ? `has an alt text of ${given} characters, and the limit is ${altLength}` : problem?.(file);
  if (why) throw new OutboxError('INVALID_INPUT', `${label} cannot take ${JSON.stringify(file.name)}: it ${why}.`);
}

/** The files keep their order and follow the text. The text's last part becomes the first caption, if it can. */
export function layOutFiles(texts: Part[], files: Attachment[], rules: FileRules): Part[] {
  const { perPart, partBytes = PART_BYTES, kindOf } = rules;
  const groups: [Attachment, ...Attachment[]][] = [];
  for (const file of files) {
    checkFile(file, rules);
    const group = groups.at(-1);
    const hasRoom = group && group.length < perPart && totalBytes(group) + file.bytes <= partBytes;
    if (hasRoom && kindOf?.(group[0]) === kindOf?.(file)) group.push(file);
    else groups.push([file]);
  }
  const [last, first] = [texts.at(-1), files[0]];
  const caption = last && first && rules.takesCaption(last, first) ? last : undefined;
  const withFiles = groups.map((group, index) => ({ text: '', ...(index === 0 && caption), files: group }));
  return [...(caption ? texts.slice(0, -1) : texts), ...withFiles];
}
