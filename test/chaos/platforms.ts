import { startDiscord } from '../../infra/stand-ins/discord.ts';
import { startSlack } from '../../infra/stand-ins/slack.ts';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { startTelegram } from '../../infra/stand-ins/telegram.ts';
import { startWhatsApp } from '../../infra/stand-ins/whatsapp.ts';

export const APP_SECRET = 'chaos-app-secret';
export const CHATS = 8;

const PLATFORMS = {
  telegram: {
    start: startTelegram,
    list: 'telegram.bots',
    token: (n) => `10${n}:chaos`,
    fields: (token, url) => ({ token, apiRoot: url }),
    chat: (n) => `-100900${n}`,
  },
  slack: {
    start: startSlack,
    list: 'slack.apps',
    token: (n) => `xoxb-chaos-${n}`,
    fields: (botToken, apiUrl) => ({ botToken, apiUrl }),
    chat: (n) => `C0CHAOS${n}`,
  },
  discord: {
    start: startDiscord,
    list: 'discord.bots',
    token: (n) => `discord-chaos-${n}`,
    fields: (token, apiUrl) => ({ token, apiUrl }),
    chat: (n) => `90000${n}`,
  },
  whatsapp: {
    start: startWhatsApp,
    list: 'whatsapp',
    token: (n) => `whatsapp-chaos-${n}`,
    fields: (token, apiUrl, n) => ({ token, apiUrl, phoneNumberId: `1055${n}`, appSecret: APP_SECRET }),
    chat: (n) => `+1555010010${n}`,
  },
  email: {
    start: startSmtp,
    list: 'email.accounts',
    token: (n) => `bot${n}@example.com`,
    fields: (from, url) => ({ from, url }),
    chat: (n) => `reader${n}@example.com`,
  },
};

/** The five stand-ins, and two bots on each that post to the same chats. */
export async function startPlatforms() {
  const standIns = {};
  const bots = [];
  for (const [platform, { start, list, token, fields, chat }] of Object.entries(PLATFORMS)) {
    standIns[platform] = await start({ rateLimits: false });
    for (const n of [0, 1]) {
      const credentials = fields(token(n), standIns[platform].url, n);
      bots.push({ id: `${platform}-${n}`, platform, entry: `${list}.${n}`, token: token(n), credentials, chat });
    }
  }
  return { standIns, bots };
}

const MISHAPS = ['rate-limit', 'server-error', 'silence', 'reset', 'cut-body', 'delay'];

/** One call in twenty-five goes wrong. Half of the posts whose answer is spoilt are stored all the same. */
export function misbehave(standIn, random, count) {
  standIn.failWith(({ posting }) => {
    if (!random.chance(0.04)) return undefined;
    const kind = random.pick(MISHAPS);
    if (posting) count(`platform: ${kind}`);
    if (kind === 'rate-limit') return { kind, retryAfterMs: 200 };
    return { kind, stored: random.chance(0.5), ms: random.below(500) };
  });
}
