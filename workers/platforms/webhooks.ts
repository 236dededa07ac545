import type { Platform } from '../../shared/platforms/platform.ts';
import type { Webhook } from './adapter.ts';
import { whatsAppWebhook } from './whatsapp/webhook.ts';

/** The platforms that report deliveries by webhook. */
export const WEBHOOKS = { whatsapp: whatsAppWebhook } satisfies Partial<Record<Platform, Webhook>>;
