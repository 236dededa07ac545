import { startDiscord } from '../../infra/stand-ins/discord.ts';
import { startSlack } from '../../infra/stand-ins/slack.ts';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import type { StandIn, StandInOptions } from '../../infra/stand-ins/stand-in.ts';
import { startTelegram } from '../../infra/stand-ins/telegram.ts';
import { startWhatsApp } from '../../infra/stand-ins/whatsapp.ts';
import type { Platform } from '../../shared/platforms/platform.ts';

export const APP_SECRET = 'chaos-app-secret';
export const CHATS = 8;

interface Kit {
  start(options: StandInOptions): Promise<StandIn>;
  list: string;
  token(n: number): string;
  fields(token: string, url: string, n: number): object;
  chat(n: number): string;
  /** The posts that one bot may make to one chat, restated without the product's code. */
  rates: [count: number, seconds: number][];
}

export interface Bot extends Pick<Kit, 'chat'> {
  id: string;
  platform: string;
  /** Where it stands in config.yaml. */
  entry: string;
  /** What the stand-in knows it by. */
  token: string;
  credentials: object;
}

export const KITS: Record<Platform, Kit> = {
  telegram: {
    start: startTelegram,
    list: 'telegram.bots',
    token: (n) => `10${n}:chaos`,
    fields: (token, url) => ({ token, apiRoot: url }),
    // Half are channels, which can be read back, and half are groups.
    chat: (n) => (n % 2 ? `-100900${n}` : `@chaos_channel_${n}`),
    rates: [
      [1, 1],
      [20, 60],
    ],
  },
  slack: {
    start: startSlack,
    list: 'slack.apps',
    token: (n) => `xoxb-chaos-${n}`,
    fields: (botToken, apiUrl) => ({ botToken, apiUrl }),
    chat: (n) => `C0CHAOS${n}`,
    rates: [[1, 1]],
  },
  discord: {
    start: startDiscord,
    list: 'discord.bots',
    token: (n) => `discord-chaos-${n}`,
    fields: (token, apiUrl) => ({ token, apiUrl }),
    chat: (n) => `90000${n}`,
    rates: [[5, 5]],
  },
  whatsapp: {
    start: startWhatsApp,
    list: 'whatsapp',
    token: (n) => `whatsapp-chaos-${n}`,
    fields: (token, apiUrl, n) => ({ token, apiUrl, phoneNumberId: `1055${n}`, appSecret: APP_SECRET }),
    chat: (n) => `+1555010010${n}`,
    rates: [[1, 6]],
  },
  email: {
    start: startSmtp,
    list: 'email.accounts',
    token: (n) => `bot${n}@example.com`,
    fields: (from, url) => ({ from, url }),
    chat: (n) => `reader${n}@example.com`,
    rates: [],
  },
};

/** The five stand-ins, each with bots that post to the same chats. */
export async function startPlatforms(botsEach: number) {
  const standIns = {} as Record<Platform, StandIn>;
  const bots: Bot[] = [];
  for (const [platform, { start, list, token, fields, chat }] of Object.entries(KITS)) {
    const standIn = await start({ rateLimits: false });
    standIns[platform as Platform] = standIn;
    for (let n = 0; n < botsEach; n++) {
      const credentials = fields(token(n), standIn.url, n);
      bots.push({ id: `${platform}-${n}`, platform, entry: `${list}.${n}`, token: token(n), credentials, chat });
    }
  }
  return { standIns, bots };
}

export function configLines({ id, entry }: Bot, fields: object): string[] {
  return Object.entries({ id, ...fields }).map(([key, value]) => `${entry}.${key}: ${value}`);
}
