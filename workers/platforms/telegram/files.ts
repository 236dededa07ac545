import { InputFile } from 'grammy';
import type { Attachment } from '../../../shared/model/part.ts';
import type { ReadFile } from '../adapter.ts';
import { quotedFileName } from '../multipart.ts';

/** grammY writes the name into its header as it is, where a semicolon would end it. */
export function inputFile(file: Attachment, readFile: ReadFile): InputFile {
  return new InputFile(() => readFile(file), quotedFileName(file.name));
}
