import { setTimeout as sleep } from 'node:timers/promises';
import type { KnownBlock, WebClient } from '@slack/web-api';
import type { HeldBot } from '../../../../shared/config/config.ts';
import { MINUTE } from '../../../../shared/limits.ts';
import { escapeForSlack } from '../../../../shared/platforms/slack.ts';
import type { Messenger } from '../../../cards/messenger.ts';
import { slackClient } from '../client.ts';
import { slackErrorName, slackFailure } from '../errors.ts';
import { uploadFile } from '../files.ts';
import { blocksOf, imageBlocks, SLACK_FORMAT } from './blocks.ts';
import { SLACK_ACCOUNT } from './interactions.ts';
import { listenOnSocket } from './socket.ts';

/** An app that can post and lacks a scope lacks one for files. */
const UNFIT = /^(?:msg_(?:blocks_)?too_long|invalid_blocks(?:_format)?|missing_scope|file_\w+|storage_limit_reached)$/;
const UNEDITABLE = /^(?:message_not_found|cant_update_message|edit_window_closed)$/;

/** Slack calls an image's block invalid until it has processed the upload. These are the waits between tries. */
const PROCESSING_WAITS_MS = [250, 500, 1000, 2000, 4000];

/** `text` is what a phone's notification shows. */
function messageOf(header: string, blocks: KnownBlock[]) {
  return { text: escapeForSlack(header), blocks, parse: 'none' } as const;
}

function post(client: WebClient, channel: string, header: string, blocks: KnownBlock[]) {
  const inert = { mrkdwn: false, unfurl_links: false, unfurl_media: false };
  return client.chat.postMessage({ ...messageOf(header, blocks), ...inert, channel });
}

export function openSlackMessenger(bot: HeldBot<'slack'>): Messenger {
  return {
    ...SLACK_FORMAT,
    lacks: bot.credentials.appToken ? undefined : 'no appToken',
    // chat.update allows 50 calls a minute.
    editGapMs: MINUTE / 50,
    commandPrefix: '/outbox ',
    async send(user, card, signal) {
      const { channel, ts } = await post(slackClient(bot.credentials, signal), user, card.header, blocksOf(card));
      if (!channel || !ts) throw new Error('Slack named no message');
      return { account: SLACK_ACCOUNT, chatId: channel, messageId: ts };
    },
    // Sharing an upload gives no proof that it is shown. So it stays private, and a message that Slack confirms holds it.
    async sendImage(user, { file, readFile, caption }, signal) {
      const client = slackClient(bot.credentials, signal);
      const id = await uploadFile(client, file, readFile, signal);
      await client.files.completeUploadExternal({ files: [{ id }] });
      const blocks = imageBlocks(id, caption);
      for (const waitMs of PROCESSING_WAITS_MS) {
        try {
          return void (await post(client, user, caption, blocks));
        } catch (error) {
          if (slackErrorName(error) !== 'invalid_blocks') throw error;
          await sleep(waitMs, undefined, { signal });
        }
      }
      await post(client, user, caption, blocks);
    },
    async update({ chatId, messageId }, card, signal) {
      const message = messageOf(card.header, blocksOf(card));
      await slackClient(bot.credentials, signal).chat.update({ ...message, channel: chatId, ts: messageId });
    },
    failureOf(error) {
      const failure = slackFailure(error);
      const name = slackErrorName(error) ?? '';
      if (UNFIT.test(name)) return { kind: 'unfit', cause: failure.cause };
      return UNEDITABLE.test(name) ? { kind: 'refused', cause: name } : failure;
    },
    listen: (context) => listenOnSocket({ ...context, bot }),
    close() {},
  };
}
