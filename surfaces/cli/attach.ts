import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { checkFileSize } from '../../shared/file-size.ts';

async function upload(api: Pick<OutboxApi, 'upload'>, path: string, personality: string | undefined) {
  const handle = await open(path).catch((error) => {
    throw new OutboxError('INVALID_INPUT', `--attach cannot read ${path}: ${messageOf(error)}`);
  });
  try {
    const stats = await handle.stat();
    if (stats.isDirectory()) throw new OutboxError('INVALID_INPUT', `--attach takes a file, and ${path} is a folder.`);
    checkFileSize(stats.size);
    const content = handle.createReadStream({ autoClose: false });
    return (await api.upload({ name: basename(path), personality, content }).finally(() => content.destroy())).file;
  } finally {
    await handle.close();
  }
}

/** Uploads the files of `--attach`. The first `--alt` describes the first of them, and so on. */
export async function uploadAttached(
  api: Pick<OutboxApi, 'upload'>,
  { attach = [], alt = [] }: { attach?: string[] | undefined; alt?: string[] | undefined },
  personality?: string,
) {
  if (alt.length > attach.length) throw new OutboxError('INVALID_INPUT', 'Each --alt needs an --attach to describe.');
  // In `--attach a.pdf --attach b.png --alt Sales`, the words would otherwise describe the PDF.
  if (alt.length > 0 && alt.length < attach.length)
    throw new OutboxError(
      'INVALID_INPUT',
      "Give one --alt for each --attach, in order, with --alt '' for a file that has none.",
    );
  const attachments = [];
  for (const [index, path] of attach.entries()) {
    attachments.push({ id: (await upload(api, path, personality)).id, alt: alt[index] || undefined });
  }
  return attachments;
}
