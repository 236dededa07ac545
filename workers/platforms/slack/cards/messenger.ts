import type { HeldBot } from '../../../../shared/config/config.ts';
import { MINUTE } from '../../../../shared/limits.ts';
import { escapeForSlack } from '../../../../shared/platforms/slack.ts';
import type { Card } from '../../../cards/card.ts';
import type { Messenger } from '../../../cards/messenger.ts';
import { slackClient } from '../client.ts';
import { slackErrorName, slackFailure } from '../errors.ts';
import { blocksOf, SLACK_FORMAT } from './blocks.ts';
import { SLACK_ACCOUNT } from './interactions.ts';
import { listenOnSocket } from './socket.ts';

const UNFIT = /^(?:msg_too_long|msg_blocks_too_long|invalid_blocks(?:_format)?)$/;
const UNEDITABLE = /^(?:message_not_found|cant_update_message|edit_window_closed)$/;

/** `text` is what a phone's notification shows. */
function messageOf(card: Card) {
  return { text: escapeForSlack(card.header), blocks: blocksOf(card), parse: 'none' } as const;
}

export function openSlackMessenger(bot: HeldBot<'slack'>): Messenger {
  return {
    ...SLACK_FORMAT,
    lacks: bot.credentials.appToken ? undefined : 'no appToken',
    // chat.update allows 50 calls a minute.
    editGapMs: MINUTE / 50,
    async send(user, card, signal) {
      const { channel, ts } = await slackClient(bot.credentials, signal).chat.postMessage({
        ...messageOf(card),
        channel: user,
        mrkdwn: false,
        unfurl_links: false,
        unfurl_media: false,
      });
      if (!channel || !ts) throw new Error('Slack named no message');
      return { account: SLACK_ACCOUNT, chatId: channel, messageId: ts };
    },
    async update({ chatId, messageId }, card, signal) {
      await slackClient(bot.credentials, signal).chat.update({ ...messageOf(card), channel: chatId, ts: messageId });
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
