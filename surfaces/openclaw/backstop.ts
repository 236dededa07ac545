// For what reaches a chat with no tool call: a cron job's announcement, or `openclaw message send`. OpenClaw sends
// anyway if this hook throws or is slow, so it catches everything and keeps a deadline of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../shared/errors.ts';
import { SECOND } from '../../shared/limits.ts';
import { type Chat, chatKey, chatOf, openChats } from './chats.ts';
import { draftFor } from './drafts.ts';
import type { MessageContext, SendingEvent, SendingVerdict } from './host.ts';
import { fileAt } from './media.ts';
import { agentOf, type Settings } from './settings.ts';

const DEADLINE_MS = 3 * SECOND;
/** For a tool call whose end is never reported. */
const PASS_MS = 15 * SECOND;
/** OpenClaw's own control UI. */
const WEB_CHAT = 'webchat';
/** What OpenClaw says to a chat after a reply to it was cancelled. */
const ERROR_NOTICE = /^\W*OpenClaw couldn.t produce or deliver a reply/;

export type Backstop = ReturnType<typeof openBackstop>;

export function openBackstop(settings: Settings, warn: (line: string) => void) {
  const chats = openChats();
  const passes = new Map<string, { keys: Set<string>; until: number }>();

  /** A pass is good for one message to each chat. */
  function takePass(chat: Chat): boolean {
    for (const [call, { until }] of passes) if (until <= Date.now()) passes.delete(call);
    return [...passes.values()].some(({ keys }) => keys.delete(chatKey(chat)));
  }

  /** Nothing if the message may go; else why it does not. */
  async function hold(event: SendingEvent, { channelId, conversationId, sessionKey }: MessageContext) {
    const agentId = agentOf(sessionKey);
    if (channelId === WEB_CHAT || !settings.gatedActions.has('send')) return undefined;
    const chat = chatOf(channelId, event.to, event.threadId?.toString());
    const conversation = chatOf(channelId, conversationId ?? event.to, chat.thread);
    if (takePass(chat) || settings.isExempt(agentId)) return undefined;
    if (chats.isOpen(chat, sessionKey) || chats.isOpen(conversation, sessionKey)) return undefined;

    if (ERROR_NOTICE.test(event.content)) return "NOT sent: it is OpenClaw's notice that a reply was held.";
    const personality = settings.personalityOf(agentId);
    const draft = draftFor(chat, { body: event.content, inReplyTo: event.replyToId?.toString(), personality });
    const deadline = Date.now() + DEADLINE_MS;
    const late = 'Handed to the outbox, which has not answered yet. Look there before you send it again.';
    const proposing = settings
      .attach(event.metadata?.mediaUrls?.map(fileAt) ?? [], agentId)
      .then((attachments) => settings.outbox().propose({ ...draft, attachments }));
    // After the deadline nobody waits for the answer, so a refusal would go unseen.
    proposing.catch(
      (error) => Date.now() >= deadline && warn(`ethos-outbox refused a held message: ${messageOf(error)}`),
    );
    return Promise.race([proposing.then(({ message }) => message), sleep(DEADLINE_MS, late, { ref: false })]);
  }

  return {
    /** The tool hook has let this call go to these chats. */
    letThrough(call: string, recipients: Chat[]): void {
      passes.set(call, { keys: new Set(recipients.map(chatKey)), until: Date.now() + PASS_MS });
    },
    endCall(call: string): void {
      passes.delete(call);
    },
    received(_event: unknown, { channelId, conversationId, sessionKey }: MessageContext): void {
      if (conversationId) chats.open(chatOf(channelId, conversationId), sessionKey);
    },
    async sending(event: SendingEvent, context: MessageContext): Promise<SendingVerdict> {
      const cancelReason = await hold(event, context).catch(messageOf);
      if (cancelReason === undefined) return undefined;
      // OpenClaw drops the reason, and may even report the message as sent.
      warn(`ethos-outbox held a message: ${cancelReason}`);
      return { cancel: true, cancelReason };
    },
  };
}
