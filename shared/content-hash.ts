import { hash } from 'node:crypto';

export function sha256(text: string): string {
  return hash('sha256', text);
}

export interface Envelope {
  personalityId: string;
  botKey: string;
  platform: string;
  chatId: string;
  threadId?: string | null | undefined;
  subject?: string | undefined;
}

/**
 * What an approval binds: the exact text, its destination and its bot. The key order is part of the format.
 * A tool call is hashed the same way, with platform `tool`, its tool as the chat and its canonical arguments as the text.
 */
export function contentHash({ botKey, chatId, personalityId, platform, subject, threadId }: Envelope, text: string) {
  const v = subject === undefined ? 1 : 2;
  return sha256(
    JSON.stringify({ botKey, chatId, personalityId, platform, subject, text, threadId: threadId ?? null, v }),
  );
}
