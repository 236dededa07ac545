import { onTestFinished } from 'vitest';
import { startDiscord } from '../../infra/stand-ins/discord.ts';
import { startSlack } from '../../infra/stand-ins/slack.ts';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { startTelegram } from '../../infra/stand-ins/telegram.ts';
import { startWhatsApp } from '../../infra/stand-ins/whatsapp.ts';
import { openAdapter } from '../../workers/platforms/open-adapter.ts';
import { callsOn } from './contract.ts';

export const SECRET = 'hunter2-Secret_value';

const RIGS = {
  telegram: {
    start: startTelegram,
    chats: ['-100123', '4242'],
    credentials: (apiRoot) => ({ token: `77:${SECRET}`, apiRoot }),
  },
  slack: {
    start: startSlack,
    chats: ['C0123ABC', 'C0DEPLOY-ALERTS'],
    credentials: (apiUrl) => ({ botToken: `xoxb-${SECRET}`, apiUrl }),
  },
  discord: {
    start: startDiscord,
    chats: ['100000000000000001', '100000000000000002'],
    credentials: (apiUrl) => ({ token: SECRET, apiUrl }),
  },
  whatsapp: {
    start: startWhatsApp,
    chats: ['+15550100123', '+15550100124'],
    credentials: (apiUrl) => ({ token: SECRET, phoneNumberId: '1055', apiUrl }),
  },
  email: {
    start: (options) => startSmtp({ login: { user: 'news@example.com', pass: `${SECRET}/%#` }, ...options }),
    chats: ['ops@example.com', 'press@example.com'],
    credentials: (url) => ({ url, from: 'Example News <news@example.com>' }),
  },
};

export const never = () => new AbortController().signal;

export async function adapterFor(platform, credentials) {
  const bind = { type: 'personality', name: 'writer' } as const;
  const adapter = await openAdapter({ platform, key: 'bot-a', bind, speaksFor: ['writer'], credentials });
  onTestFinished(() => adapter.close());
  return adapter;
}

/** A stand-in that is closed when the test ends, two of its chats, and a bot's credentials for it. */
export async function standInFor(platform, options = {}) {
  const { start, chats, credentials } = RIGS[platform];
  const standIn = await start({ rateLimits: false, ...options });
  onTestFinished(() => standIn.close());
  return { standIn, chats, credentials: credentials(standIn.url) };
}

/** A real adapter and its stand-in, both closed when the test ends. */
export async function rig(platform, options = {}) {
  const { standIn, chats, credentials } = await standInFor(platform, options);
  const adapter = await adapterFor(platform, credentials);
  return { standIn, chats, ...callsOn(platform, adapter, { itemId: 'obx_9f3c1a4b7d2e5081', chatId: chats[0] }, never) };
}
