import type { Attachment } from '../model/part.ts';
import { type FileRules, sizeProblem } from './file-layout.ts';

const MEDIA = [
  { kind: 'image', mebibytes: 5, types: /^image\/(?:jpeg|png)$/ },
  { kind: 'video', mebibytes: 16, types: /^video\/(?:mp4|3gpp)$/ },
  { kind: 'audio', mebibytes: 16, types: /^audio\/(?:aac|amr|mpeg|mp4|ogg)$/ },
  {
    kind: 'document',
    mebibytes: 100,
    types:
      /^(?:text\/plain|application\/(?:pdf|msword|vnd\.ms-(?:excel|powerpoint)|vnd\.openxmlformats-officedocument\.\w+\.(?:document|sheet|presentation)))$/,
  },
] as const;

/** The kind of message that carries the file, and the type that it is uploaded as. Nothing, if WhatsApp has none. */
export function mediaOf(file: Attachment) {
  const type = file.type
    .replace(/;.*/, '')
    .replace(/^text\/.*/, 'text/plain')
    .replace('audio/x-m4a', 'audio/mp4');
  const media = MEDIA.find(({ types }) => types.test(type));
  return media && { ...media, type };
}

export const WHATSAPP_FILES: FileRules = {
  label: 'WhatsApp',
  perPart: 1,
  problem(file) {
    const media = mediaOf(file);
    if (media) return sizeProblem(file, media.mebibytes, `one ${media.kind}`);
    return `is ${file.type}, and only JPEG, PNG, PDF, Office and text files, MP4 video and common audio can be sent`;
  },
  takesCaption: ({ text }, file) => text.length <= 1024 && mediaOf(file)?.kind !== 'audio',
};
