// The attached images that a model is shown.
import { buffer } from 'node:stream/consumers';
import { MIB } from '../../shared/file-size.ts';
import type { Attachment } from '../../shared/model/part.ts';
import type { ReadFile } from '../platforms/adapter.ts';

const MODEL_TYPES = ['image/png', 'image/jpeg', 'image/webp', 'image/gif'];
/** Anthropic's limit, the lowest, is 5 MiB in base64. */
const MAX_IMAGE_BYTES = 3.75 * MIB;
/** Bounds a review's memory, since every step of it sends the images again. */
const MAX_TOTAL_BYTES = 10 * MIB;

export interface Image {
  file: Attachment;
  base64: string;
}

export const isImage = ({ type }: Attachment) => type.startsWith('image/');

/** Leaves out what is too large or cannot be read. The verdict says how many were not seen. */
export async function loadImages(files: Attachment[], readFile: ReadFile): Promise<Image[]> {
  const images: Image[] = [];
  let room = MAX_TOTAL_BYTES;
  for (const file of files) {
    if (!MODEL_TYPES.includes(file.type) || file.bytes > Math.min(room, MAX_IMAGE_BYTES)) continue;
    const bytes = await buffer(readFile(file)).catch(() => undefined);
    if (!bytes) continue;
    room -= file.bytes;
    images.push({ file, base64: bytes.toString('base64') });
  }
  return images;
}
