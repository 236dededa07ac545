// What an upload is, and what it may be called. The uploader is trusted with neither.
import { extname } from 'node:path/posix';
import { fileTypeFromBuffer } from 'file-type';
import { imageSize } from 'image-size';
import type { Attachment } from '../../shared/model/part.ts';
import { revealRuns } from '../../shared/text/invisible.ts';

interface Kind {
  mime: string;
  ext: string;
}

/** File systems take 255 bytes, and an extension may be added. */
const MAX_STEM_BYTES = 200;
const MAX_EXTENSION_LENGTH = 12;

/** The types that people open without a second thought, and programs. For these, name and bytes must agree. */
const EXTENSIONS: Record<string, string[]> = {
  'image/png': ['.png'],
  'image/jpeg': ['.jpg', '.jpeg'],
  'image/gif': ['.gif'],
  'image/webp': ['.webp'],
  'application/pdf': ['.pdf'],
  'application/x-msdownload': ['.exe', '.dll'],
};

/** Formats that are written as text. Any other signature on a text is chance: "BMW,…" starts like a bitmap. */
const TEXT_FORMATS = /^text\/|^application\/(pdf|rtf|xml|postscript|eps)$/;

function isText(opening: Buffer): boolean {
  try {
    // `stream` allows for a character that the end of the piece cuts in two.
    return !/[^\P{Cc}\t\n\f\r]/u.test(new TextDecoder('utf-8', { fatal: true }).decode(opening, { stream: true }));
  } catch {
    return false;
  }
}

async function kindOf(opening: Buffer): Promise<Kind> {
  const found = await fileTypeFromBuffer(opening).catch(() => undefined);
  if (isText(opening) && !TEXT_FORMATS.test(found?.mime ?? '')) return { mime: 'text/plain', ext: 'txt' };
  if (found?.mime === 'image/apng') return { mime: 'image/png', ext: 'png' };
  return found ?? { mime: 'application/octet-stream', ext: 'bin' };
}

/** The last segment of a path, with nothing that is invisible, turns the text around, or is special in a file system. */
function plainName(given: string): string {
  const visible = revealRuns(given.split(/[\\/]/).at(-1) ?? '').map(({ text, hidden }) =>
    hidden ? text.replace(/\P{Zs}/u, '') : text,
  );
  const name = visible
    .join('')
    .replace(/\s+/g, ' ')
    .replace(/["*:<>?|]/g, '_')
    .replace(/^[. ]+|[. ]+$/g, '');
  const extension = extname(name).length <= MAX_EXTENSION_LENGTH ? extname(name) : '';
  const stem = name.slice(0, name.length - extension.length);
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(MAX_STEM_BYTES));
  return (stem.slice(0, read).replace(/[. ]+$/, '') || 'file') + extension;
}

function pixelsOf(opening: Buffer, mime: string): Pick<Attachment, 'width' | 'height'> {
  if (!mime.startsWith('image/') || !(mime in EXTENSIONS)) return {};
  try {
    const { width, height } = imageSize(opening);
    return width > 0 && height > 0 ? { width, height } : {};
  } catch {
    // The image is damaged, or states its size only after the first piece.
    return {};
  }
}

/** A reader's computer goes by the extension, so one that lies gets the true one after it: `invoice.pdf.exe`. */
export async function identify(givenName: string, opening: Buffer) {
  const { mime, ext } = await kindOf(opening);
  const name = plainName(givenName);
  const extension = extname(name).toLowerCase();
  const honest = EXTENSIONS[mime]?.includes(extension) ?? !Object.values(EXTENSIONS).flat().includes(extension);
  return { name: honest ? name : `${name}.${ext}`, type: mime, ...pixelsOf(opening, mime) };
}
