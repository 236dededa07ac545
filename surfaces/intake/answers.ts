// Each sender is answered as its own service would answer it. Some check the status and the body exactly.
import type { FastifyReply } from 'fastify';
import { ERROR_STATUS, type OutboxError } from '../../shared/errors.ts';

export type Service = 'slack' | 'discord';

const RETRY_AFTER_SECONDS = 60;
const DISCORD_CODES = { unknownWebhook: 10_015, tooLarge: 40_005, invalidBody: 50_035, general: 0 };

/** Discord's libraries read ids as 64-bit numbers. */
const snowflakeOf = (itemId: string) => BigInt(`0x${itemId.slice(-15)}`).toString();

export function answerAccepted(reply: FastifyReply, service: Service, waits: boolean, itemId: string, content: string) {
  reply.header('x-outbox-item', itemId);
  if (service === 'slack') return reply.type('text/plain').send('ok');
  if (!waits) return reply.status(204).send();
  const id = snowflakeOf(itemId);
  return reply.send({
    ...{ id, channel_id: id, webhook_id: id, type: 0, content, timestamp: new Date().toISOString() },
    author: { id, username: 'outbox', discriminator: '0000', avatar: null, bot: true },
    ...{ embeds: [], attachments: [], mentions: [], mention_roles: [], components: [], flags: 0 },
    ...{ edited_timestamp: null, mention_everyone: false, pinned: false, tts: false },
  });
}

/** Until the body is read the service is not known, and the answer has Slack's form. */
export function answerRefused(reply: FastifyReply, service: Service, { code, message }: OutboxError) {
  const status = code === 'UNAUTHENTICATED' ? 404 : ERROR_STATUS[code];
  if (status === 429) reply.header('retry-after', RETRY_AFTER_SECONDS);
  reply.status(status).header('x-content-type-options', 'nosniff');
  if (service === 'slack') {
    const word = { 400: 'invalid_payload', 403: 'action_prohibited', 404: 'no_service' }[status as number];
    return reply.type('text/plain; charset=utf-8').send(`${word ?? code.toLowerCase()}: ${message}`);
  }
  if (status === 429) return reply.send({ message, retry_after: RETRY_AFTER_SECONDS, global: false });
  const { unknownWebhook, tooLarge, invalidBody, general } = DISCORD_CODES;
  return reply.send({
    message,
    code: { 400: invalidBody, 404: unknownWebhook, 413: tooLarge }[status as number] ?? general,
  });
}
