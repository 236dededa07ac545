import { type Api, GrammyError } from 'grammy';
import type { Change } from '../../../shared/model/amendment.ts';
import type { Outcome } from '../../../shared/model/outcome.ts';
import type { Post } from '../../../shared/model/post.ts';
import { nothingToEdit, unreadable } from '../failure.ts';
import { grammySignal, LABEL } from './client.ts';
import { entitiesOf } from './entities.ts';
import { receiptFor } from './receipt.ts';

export async function amendMessage(api: Api, post: Post, change: Change, abort: AbortSignal): Promise<Outcome> {
  const { chatId, text } = post;
  const [id, signal, entities] = [Number(change.messageId), grammySignal(abort), entitiesOf(post)];
  const done: Outcome = { kind: 'sent', receipt: { messageId: change.messageId } };
  try {
    if (change.kind !== 'edit') return (await api.deleteMessage(chatId, id, signal)) ? done : unreadable(LABEL);
    const message = change.isCaption
      ? await api.editMessageCaption(chatId, id, { caption: text, caption_entities: entities }, signal)
      : await api.editMessageText(chatId, id, text, { entities, link_preview_options: { is_disabled: true } }, signal);
    if (message === true || message?.message_id !== id) return unreadable(LABEL);
    return { kind: 'sent', receipt: receiptFor({ ...post, files: change.isCaption && [] }, message) };
  } catch (error) {
    const description = error instanceof GrammyError && error.error_code === 400 ? error.description : '';
    if (/message is not modified|message to delete not found/.test(description)) return done;
    if (/message to edit not found/.test(description)) return nothingToEdit(LABEL);
    throw error;
  }
}
