// The config that the fixture was written under and is opened under. Both 0.1.0 and today's code run this file.
import { onTestFinished } from 'vitest';
import { startDiscord } from '../../infra/stand-ins/discord.ts';
import { startSmtp } from '../../infra/stand-ins/smtp.ts';
import { startWhatsApp } from '../../infra/stand-ins/whatsapp.ts';
import { startChats } from '../cards/chats.ts';
import { bot, GATED, UNGATED } from '../support/world.ts';

const PERSONALITIES = {
  writer: GATED,
  reviewed: `${GATED}outbound_policy.approver_personality: brand-editor\n`,
  climber: `${GATED}outbound_policy.trust_ladder: true\noutbound_policy.auto_promote_after: 2\n`,
  direct: UNGATED,
};
const NAMES = Object.keys(PERSONALITIES);

const FILES = {
  ...Object.fromEntries(NAMES.map((name) => [`personalities/${name}/config.yaml`, PERSONALITIES[name]])),
  'messaging.json': JSON.stringify(Object.fromEntries(NAMES.map((name) => [name, ['*']]))),
  'teams/all.yaml': `name: all\ndescription: d\ndomain_capabilities: []\nmembers:\n${NAMES.map((name) => `  - personality: ${name}\n`).join('')}`,
};

/** A world with a bot on every platform, an owner on Telegram, and no gateway. */
export async function startSetting(options = {}) {
  const quick = { rateLimits: false };
  const [discord, whatsapp, smtp] = await Promise.all([startDiscord(quick), startWhatsApp(quick), startSmtp(quick)]);
  onTestFinished(() => Promise.all([discord.close(), whatsapp.close(), smtp.close()]));
  const settings = {
    'telegram.bots.0.bind.type': 'team',
    'telegram.bots.0.bind.name': 'all',
    ...bot('discord.bots.0', 'dc', 'writer', { token: 'test-token', apiUrl: discord.url }),
    ...bot('whatsapp.0', 'wa', 'writer', { token: 'test-token', phoneNumberId: '1055', apiUrl: whatsapp.url }),
    ...bot('email.accounts.0', 'em', 'writer', { url: smtp.url, from: 'news@example.com' }),
  };
  const standIns = { forums: { '-1003': ['7'] } };
  const { world, chat } = await startChats('telegram', { roles: [], standIns, settings, files: FILES, ...options });
  const agentOf = (name) => world.as({ name: 'key:agent', role: 'agent', personalities: [name] });
  return { world: Object.assign(world, { discord, whatsapp, smtp, agentOf }), chat };
}
