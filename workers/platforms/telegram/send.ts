import type { Api } from 'grammy';
import type { Message } from 'grammy/types';
import type { Post } from '../../../shared/model/post.ts';
import { captionIndex, isPhoto } from '../../../shared/platforms/telegram-files.ts';
import type { ReadFile } from '../adapter.ts';
import { grammySignal } from './client.ts';
import { entitiesOf } from './entities.ts';
import { inputFile } from './files.ts';

const GENERAL_TOPIC = '1';

/** Posts a part in one call. An album makes one message for each of its files. */
export async function sendPart(api: Api, post: Post, readFile: ReadFile, abort: AbortSignal): Promise<Message[]> {
  const { chatId, threadId, replyTo, text, files = [] } = post;
  const [signal, entities] = [grammySignal(abort), entitiesOf(post)];
  const place = {
    // The General topic is addressed by naming no topic; its id is refused.
    message_thread_id: threadId === undefined || threadId === GENERAL_TOPIC ? undefined : Number(threadId),
    reply_parameters: replyTo && { message_id: Number(replyTo.messageId), allow_sending_without_reply: false },
  };
  const [first] = files;
  if (!first) {
    const link_preview_options = { is_disabled: !post.linkPreview };
    return [await api.sendMessage(chatId, text, { ...place, entities, link_preview_options }, signal)];
  }

  const caption = text ? { caption: text, caption_entities: entities } : {};
  if (files.length > 1) {
    const captioned = files[captionIndex(files)];
    const album = files.map((file) => ({ media: inputFile(file, readFile), ...(file === captioned && caption) }));
    const media = isPhoto(first)
      ? album.map((item) => ({ ...item, type: 'photo' as const }))
      : album.map((item) => ({ ...item, type: 'document' as const }));
    return api.sendMediaGroup(chatId, media, place, signal);
  }
  const [file, options] = [inputFile(first, readFile), { ...place, ...caption }];
  if (isPhoto(first)) return [await api.sendPhoto(chatId, file, options, signal)];
  // Otherwise Telegram may turn the file into a sticker or an animation.
  return [await api.sendDocument(chatId, file, { ...options, disable_content_type_detection: true }, signal)];
}
