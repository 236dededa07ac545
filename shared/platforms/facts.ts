import type { z } from 'zod';
import { discord, discordRoster } from './discord.ts';
import { email, emailRoster } from './email.ts';
import type { Platform, PlatformFacts } from './platform.ts';
import type { Roster } from './roster.ts';
import { slack, slackRoster } from './slack.ts';
import { telegram, telegramRoster } from './telegram.ts';
import { whatsapp, whatsappRoster } from './whatsapp.ts';

export const FACTS: Record<Platform, PlatformFacts> = { slack, telegram, discord, whatsapp, email };

// Apart from FACTS, so that the pane's bundle leaves them out.
const DECLARED = {
  slack: slackRoster,
  telegram: telegramRoster,
  discord: discordRoster,
  whatsapp: whatsappRoster,
  email: emailRoster,
};

export type Credentials = { [P in Platform]: z.output<ReturnType<(typeof DECLARED)[P]['credentials']>> };

export const ROSTERS: { [P in Platform]: Roster<Credentials[P]> } = DECLARED;
