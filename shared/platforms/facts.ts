// The table of platforms. A dialect is imported on first use, so a process that renders no Markdown loads none.
import type { z } from 'zod';
import type { Dialect } from '../markdown/block.ts';
import { discord, discordRoster } from './discord.ts';
import { email, emailRoster } from './email.ts';
import type { PlatformFacts } from './platform-facts.ts';
import type { Roster } from './roster.ts';
import { slack, slackRoster } from './slack.ts';
import { telegram, telegramRoster } from './telegram.ts';
import { whatsapp, whatsappRoster } from './whatsapp.ts';

const TABLE = {
  slack: { ...slack, roster: slackRoster, markdown: () => import('./slack-markdown.ts') },
  telegram: { ...telegram, roster: telegramRoster, markdown: () => import('./telegram-markdown.ts') },
  discord: { ...discord, roster: discordRoster, markdown: () => import('./discord-markdown.ts') },
  whatsapp: { ...whatsapp, roster: whatsappRoster, markdown: () => import('./whatsapp-markdown.ts') },
  email: { ...email, roster: emailRoster, markdown: () => import('./email-markdown.ts') },
};

type Table = typeof TABLE;

export type Credentials = { [P in keyof Table]: z.output<ReturnType<Table[P]['roster']['credentials']>> };

export const FACTS: {
  [P in keyof Table]: PlatformFacts & { roster: Roster<Credentials[P]>; markdown(): Promise<{ dialect: Dialect }> };
} = TABLE;
