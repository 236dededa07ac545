// A part's name, as WhatsApp carries it in `biz_opaque_callback_data` from a send to its status webhooks.
import type { PartRef } from '../../../shared/model/outcome.ts';

export function callbackDataOf({ itemId, revision, part }: PartRef): string {
  return `ethos:${itemId}:${revision}:${part}`;
}

/** Other software may send from the same number, with callback data of its own. */
export function refIn(callbackData = ''): PartRef | undefined {
  const [, itemId, revision, part] = /^ethos:([\w-]+):([1-9]\d{0,8}):([1-9]\d{0,8})$/.exec(callbackData) ?? [];
  return itemId ? { itemId, revision: Number(revision), part: Number(part) } : undefined;
}
