import type { Attachment } from '../model/part.ts';
import { codePointsIn } from './alterations.ts';
import type { FileRules } from './file-layout.ts';

/** Whether Telegram takes it as a photo. Any other file, and any other image, goes as a document. */
export function isPhoto({ type, bytes, width, height }: Attachment): boolean {
  if (!/^image\/(?:jpeg|png|webp)$/.test(type) || bytes > 10_000_000 || !width || !height) return false;
  return width + height <= 10_000 && Math.max(width / height, height / width) <= 20;
}

export const CAPTION_LENGTH = 1024;

/** Clients show a caption under a whole album of photos when only one has it, and under its own document. */
export function captionIndex(album: Attachment[]): number {
  return album.every(isPhoto) ? 0 : album.length - 1;
}

/** A document may have 50 MB, which is more than the store takes. */
export const TELEGRAM_FILES: FileRules = {
  label: 'Telegram',
  perPart: 10,
  kindOf: isPhoto,
  takesCaption: ({ text }) => codePointsIn(text) <= CAPTION_LENGTH,
};
