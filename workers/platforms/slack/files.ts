// Slack takes a file in three steps: it gives an address, takes the bytes there, and then shares the file. Only the
// last shows anything. It names no message, so the message is found through the file.
import { setTimeout as sleep } from 'node:timers/promises';
import { WebAPIHTTPError, WebAPIPlatformError, type WebClient } from '@slack/web-api';
import type { Attachment } from '../../../shared/model/part.ts';
import { networkFetch } from '../../network.ts';
import type { ReadFile } from '../adapter.ts';
import { slackErrorName } from './errors.ts';

const FIRST_POLL_MS = 100;
const LONGEST_POLL_MS = 3000;

/** The first two steps. Returns the file's id. */
export async function uploadFile(client: WebClient, file: Attachment, readFile: ReadFile, signal: AbortSignal) {
  const { name: filename, bytes: length, alt } = file;
  const described = { filename, length, ...(alt && file.type.startsWith('image/') && { alt_txt: alt }) };
  const { file_id, upload_url, response_metadata } = await client.files.getUploadURLExternal(described);
  if (!file_id || !upload_url) throw new Error('no upload address');
  // Without this scope the file could be shared, and its message never confirmed.
  if (response_metadata?.scopes?.includes('files:read') === false) {
    throw new WebAPIPlatformError({ ok: false, error: 'missing_scope' });
  }
  const headers = { 'content-type': 'application/octet-stream', 'content-length': String(length) };
  const response = await networkFetch(upload_url, {
    method: 'POST',
    headers,
    body: readFile(file),
    duplex: 'half',
    signal,
  });
  await response.arrayBuffer();
  if (!response.ok) throw new WebAPIHTTPError(response.status, response.statusText, {}, '');
  return file_id;
}

/** The timestamp of the message in which the file was shared to the channel, if it has been. */
export async function findShare(client: WebClient, file: string, channel: string): Promise<string | undefined> {
  try {
    const shares = (await client.files.info({ file })).file?.shares;
    return (shares?.public?.[channel] ?? shares?.private?.[channel])?.[0]?.ts;
  } catch (error) {
    if (/^file_(?:not_found|deleted)$/.test(slackErrorName(error) ?? '')) return undefined;
    throw error;
  }
}

/** Slack shares a file some time after it has answered, and sometimes never. Nothing means that time ran out. */
export async function awaitShare(client: WebClient, file: string, channel: string, signal: AbortSignal) {
  for (let waitMs = FIRST_POLL_MS; !signal.aborted; waitMs = Math.min(2 * waitMs, LONGEST_POLL_MS)) {
    // A look that fails says nothing of the share, so its error must not become the outcome of the post.
    const ts = await findShare(client, file, channel).catch(() => undefined);
    if (ts) return ts;
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
  return undefined;
}
