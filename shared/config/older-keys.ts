// The ways in which Ethos names a bot, besides the lists. Some stand for an entry, and the others cannot send here.
import { FACTS } from '../platforms/facts.ts';
import type { Platform } from '../platforms/platform.ts';
import type { Config } from './config.ts';
import { located } from './findings.ts';
import type { KeyLine, Place } from './key-lines.ts';
import { Settings } from './settings.ts';

const SLACK_KEYS = ['slackBotToken', 'slackAppToken', 'slackSigningSecret'];
const PAIRED_DEVICE_FIELDS = ['session_dir', 'phone_number', 'default_mode', 'allowed_numbers'];

/** Known, so that none is taken for a misspelling of ours. */
export const PAIRED_DEVICE_KEYS = PAIRED_DEVICE_FIELDS.map((field) => `whatsapp.0.${field}`);

/** The platform's list, or else the entry that its keys from before there were lists stand for. */
export function entriesFor(main: Settings, platform: Platform): Settings[] {
  const listed = main.numbered(FACTS[platform].roster.list);
  if (listed.length > 0) return listed.filter((entry) => platform !== 'whatsapp' || !isPairedDevice(entry));
  const isSlack = platform === 'slack' && SLACK_KEYS.every((key) => main.get(key));
  const token = isSlack ? main.get('slackBotToken') : platform === 'telegram' ? main.get('telegramToken') : undefined;
  if (!token) return [];
  const implied = (key: string, value: string): KeyLine => ({ ...token, key, value, below: [] });
  const entry = new Settings([token]);
  entry.alias(FACTS[platform].roster.secret, token);
  entry.alias('appToken', isSlack ? main.get('slackAppToken') : undefined);
  entry.alias('bind.type', implied('bind.type', 'personality'));
  entry.alias('bind.name', main.get('personality') ?? implied('personality', 'researcher'));
  return [entry];
}

/** What Ethos can send through and we cannot. Its secrets are not looked up. */
export function unusableEntries(main: Settings): Config['unusable'] {
  const unusable: Config['unusable'][number][] = [];
  const add = (platform: Platform, place: Place | undefined, what: string) => {
    const { list, secret, keyFrom } = FACTS[platform].roster;
    const keys = [...new Set(['id', secret, keyFrom, 'bind.type', 'bind.name'])].join(',');
    if (place) unusable.push({ platform, message: located(place, `${what}. Configure ${list}.N.{${keys}} instead.`) });
  };
  const lacks = (platform: Platform) => entriesFor(main, platform).length === 0;
  for (const { place, name } of main.numbered('whatsapp').filter(isPairedDevice)) {
    add('whatsapp', place, `${name} is a paired device, and posts go through the WhatsApp Cloud API`);
  }
  if (lacks('discord')) add('discord', main.get('discordToken'), 'discordToken is bound to no personality');
  if (lacks('email')) {
    const line = main.lines.find(({ key }) => /^email(Imap|Smtp|User|Password)/.test(key));
    add('email', line, `${line?.key} belongs to a mailbox that is bound to no personality`);
  }
  if (lacks('slack')) {
    add('slack', main.get('slackBotToken'), 'slackBotToken counts only with slackAppToken and slackSigningSecret');
  }
  return unusable;
}

/** With only an `id` and a `bind`, an entry is a Cloud API number that another host holds. */
function isPairedDevice(entry: Settings): boolean {
  if (entry.get('token') || entry.get('phoneNumberId')) return false;
  return PAIRED_DEVICE_FIELDS.some((key) => entry.get(key)) || !entry.get('id') || !entry.get('bind.name');
}
