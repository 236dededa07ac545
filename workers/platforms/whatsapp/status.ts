import { createHmac, timingSafeEqual } from 'node:crypto';
import { z } from 'zod';
import { OutboxError } from '../../../shared/errors.ts';
import type { AttemptRef, Outcome } from '../../../shared/model/outcome.ts';
import { whatsAppRefusal } from './errors.ts';
import { refIn } from './ref.ts';

export interface WhatsAppStatus {
  ref: AttemptRef;
  phoneNumberId: string | undefined;
  messageId: string;
  outcome: Extract<Outcome, { kind: 'sent' | 'refused' }>;
}

/** The same webhook carries other kinds of event. An error would make Meta resend them for days, so they are skipped. */
function thoseOf<Schema extends z.ZodType>(schema: Schema) {
  return z.array(z.unknown()).transform((all) => all.flatMap((one) => schema.safeParse(one).data ?? []));
}

const statusSchema = z.object({
  id: z.string(),
  status: z.enum(['sent', 'delivered', 'read', 'failed']),
  biz_opaque_callback_data: z.string(),
  errors: z.array(z.object({ code: z.number() })).optional(),
});
const changeSchema = z.object({
  value: z.object({ metadata: z.object({ phone_number_id: z.string() }).optional(), statuses: thoseOf(statusSchema) }),
});
const webhookSchema = z.object({ entry: thoseOf(z.object({ changes: thoseOf(changeSchema) })) });

function isSigned(rawBody: Buffer, signature: string, appSecret: string): boolean {
  const given = /^sha256=([0-9a-f]{64})$/i.exec(signature)?.[1];
  // Anyone can sign with an empty secret.
  if (!given || !appSecret) return false;
  return timingSafeEqual(Buffer.from(given, 'hex'), createHmac('sha256', appSecret).update(rawBody).digest());
}

function parse(rawBody: Buffer): z.infer<typeof webhookSchema> {
  try {
    return webhookSchema.parse(JSON.parse(rawBody.toString()));
  } catch {
    throw new OutboxError('INVALID_INPUT', 'The body is not a WhatsApp webhook: expected JSON with an "entry" list.');
  }
}

/**
 * What a status webhook says of our parts. `signature` is its X-Hub-Signature-256 header. Webhooks repeat and arrive
 * out of order, so a part's `sent` can follow its `refused`.
 */
export function whatsAppStatuses(
  rawBody: Buffer,
  signature: string | undefined,
  appSecret: string | undefined,
): WhatsAppStatus[] {
  if (!isSigned(rawBody, signature ?? '', appSecret ?? '')) {
    throw new OutboxError('UNAUTHENTICATED', "X-Hub-Signature-256 does not match. Check this bot's appSecret.");
  }
  const values = parse(rawBody).entry.flatMap(({ changes }) => changes.map(({ value }) => value));
  return values.flatMap(({ metadata, statuses }) =>
    statuses.flatMap(({ id, status, biz_opaque_callback_data, errors }) => {
      const ref = refIn(biz_opaque_callback_data);
      const outcome: WhatsAppStatus['outcome'] =
        status === 'failed' ? whatsAppRefusal(errors?.[0]?.code) : { kind: 'sent', receipt: { messageId: id } };
      return ref ? [{ ref, phoneNumberId: metadata?.phone_number_id, messageId: id, outcome }] : [];
    }),
  );
}
