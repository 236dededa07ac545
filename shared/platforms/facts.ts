import { discord } from './discord.ts';
import { email } from './email.ts';
import type { Platform, PlatformFacts } from './platform.ts';
import { slack } from './slack.ts';
import { telegram } from './telegram.ts';
import { whatsapp } from './whatsapp.ts';

export const FACTS: Record<Platform, PlatformFacts> = { slack, telegram, discord, whatsapp, email };
