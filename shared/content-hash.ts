import { hash } from 'node:crypto';

export function sha256(text: string): string {
  return hash('sha256', text);
}

interface Hashed {
  personalityId: string;
  botKey: string;
  platform: string;
  chatId: string;
  threadId?: string | null | undefined;
  subject?: string | undefined;
}

/** The hash of a plain text, as Ethos computes it. The key order is part of the format. */
export function contentHash({ botKey, chatId, personalityId, platform, subject, threadId }: Hashed, text: string) {
  const v = subject === undefined ? 1 : 2;
  return sha256(
    JSON.stringify({ botKey, chatId, personalityId, platform, subject, text, threadId: threadId ?? null, v }),
  );
}

function withSortedKeys(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(withSortedKeys);
  // With no prototype, a key named `__proto__` is kept like any other.
  const sorted: Record<string, unknown> = Object.create(null);
  for (const key of Object.keys(value).sort()) sorted[key] = withSortedKeys((value as typeof sorted)[key]);
  return sorted;
}

/** What is hashed of a record: the same however a tool has spaced, escaped or ordered its fields. */
export function sortedJson(record: object): string {
  return JSON.stringify(withSortedKeys(record));
}
