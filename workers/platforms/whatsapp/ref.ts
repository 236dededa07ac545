// An attempt's name, as WhatsApp carries it in `biz_opaque_callback_data` from a send to its status webhooks.
import type { AttemptRef } from '../../../shared/model/outcome.ts';

const CALLBACK_DATA = /^ethos:([\w-]+):([1-9]\d{0,8}):([1-9]\d{0,8})(?::([1-9]\d{0,8}))?$/;

export function callbackDataOf({ itemId, revision, part, attempt }: AttemptRef): string {
  return `ethos:${itemId}:${revision}:${part}${attempt ? `:${attempt}` : ''}`;
}

/** Other software may send from the same number, with callback data of its own. */
export function refIn(callbackData = ''): AttemptRef | undefined {
  const [, itemId, revision, part, attempt] = CALLBACK_DATA.exec(callbackData) ?? [];
  if (!itemId) return undefined;
  return { itemId, revision: Number(revision), part: Number(part), attempt: attempt ? Number(attempt) : undefined };
}
