import { messageOf } from '../errors.ts';
import { PLATFORMS, type Platform } from '../platforms/platform.ts';
import type { Bind, Bot, Config, Credentials } from './config.ts';
import { Findings, fail, located, type Place } from './findings.ts';
import type { KeyLine } from './key-lines.ts';
import type { BotSlip } from './main-keys.ts';
import { derivedBotKey, PAIRED_DEVICE_KEYS, ROSTERS } from './rosters.ts';
import type { Secrets } from './secrets.ts';
import { Settings } from './settings.ts';
import type { StateFiles } from './state-files.ts';
import { membersOf } from './teams.ts';
import { choiceOf, idOf, present } from './values.ts';

interface Sources {
  files: StateFiles;
  secrets: Secrets;
  findings: Findings;
}

const FILE: Place = { file: 'config.yaml' };
const LEGACY_SLACK_KEYS = ['slackBotToken', 'slackAppToken', 'slackSigningSecret'];

/** The bots whose entries are sound. A fault in an entry is a problem for that bot alone. */
export function readBots(main: Settings, slips: readonly BotSlip[], sources: Sources): Map<string, Bot> {
  const bots = new Map<string, Bot>();
  for (const platform of PLATFORMS) {
    const listed = main.numbered(ROSTERS[platform].list);
    const entries = listed.length > 0 ? listed : legacyEntries(main, platform);
    for (const { prefix } of slips.filter((slip) => slip.platform === platform)) {
      if (!entries.some((entry) => entry.prefix === prefix)) entries.push(new Settings([], prefix));
    }
    for (const entry of entries) {
      const slipped = slips.filter(({ prefix }) => prefix === entry.prefix);
      const faults = slipped.map(({ message }) => message);
      if (faults.length === 0 && !(platform === 'whatsapp' && isPairedDevice(entry))) {
        try {
          const bot = readBot(platform, entry, sources);
          if (bots.has(bot.key)) {
            fail(entry.get('id') ?? startOf(entry), `another bot has the key "${bot.key}". Give each bot its own id.`);
          }
          bots.set(bot.key, bot);
        } catch (error) {
          faults.push(messageOf(error));
        }
      }
      for (const message of faults) {
        sources.findings.problems.push({ message, bot: whatIsKnownOf(platform, entry, slipped.length > 0, sources) });
      }
    }
  }
  return bots;
}

/** The key and the binding of a broken entry, as far as they can be read. */
function whatIsKnownOf(platform: Platform, entry: Settings, hasSlips: boolean, { files, secrets }: Sources) {
  const { keyFrom, fields } = ROSTERS[platform];
  const quiet = new Findings();
  const derived = (line: KeyLine) => derivedBotKey(fields[keyFrom]?.(line, secrets) ?? '');
  const key = quiet.orWarning(() => entry.read('id', idOf) ?? entry.read(keyFrom, derived));
  const speaksFor = quiet.orWarning(() => {
    const [name, type] = [entry.read('bind.name', idOf), entry.word('bind.type')?.toLowerCase()];
    if (name === undefined) return type || hasSlips ? undefined : [];
    if (type === 'personality') return [name];
    return type === 'team' ? membersOf(files, name) : [name, ...(membersOf(files, name) ?? [])];
  });
  return present({ platform, key, speaksFor });
}

/** What Ethos can send through and we cannot. Its secrets are not looked up. */
export function unusableEntries(main: Settings): Config['unusable'] {
  const unusable: Config['unusable'][number][] = [];
  const add = (platform: Platform, place: Place | undefined, what: string) => {
    const { list, secret, keyFrom } = ROSTERS[platform];
    const keys = [...new Set(['id', secret, keyFrom, 'bind.type', 'bind.name'])].join(',');
    if (place) unusable.push({ platform, message: located(place, `${what}. Configure ${list}.N.{${keys}} instead.`) });
  };
  const lacks = (platform: Platform) => main.numbered(ROSTERS[platform].list).length === 0;
  for (const entry of main.numbered('whatsapp').filter(isPairedDevice)) {
    add('whatsapp', startOf(entry), `${nameOf(entry)} is a paired device, and posts go through the WhatsApp Cloud API`);
  }
  if (lacks('discord')) add('discord', main.get('discordToken'), 'discordToken is bound to no personality');
  if (lacks('email')) {
    const line = main.lines.find(({ key }) => /^email(Imap|Smtp|User|Password)/.test(key));
    add('email', line, `${line?.key} belongs to a mailbox that is bound to no personality`);
  }
  if (lacks('slack') && legacyEntries(main, 'slack').length === 0) {
    add('slack', main.get('slackBotToken'), 'slackBotToken counts only with slackAppToken and slackSigningSecret');
  }
  return unusable;
}

function readBot(platform: Platform, entry: Settings, { files, secrets }: Sources): Bot {
  const { secret, keyFrom, fields } = ROSTERS[platform];
  const need = (key: string, fix: string) =>
    entry.get(key) ?? fail(startOf(entry), `${nameOf(entry)} has no ${key}. Add "${entry.prefix}${key}: ${fix}".`);

  const name = need('bind.name', '<personality>');
  const bind: Bind = { type: choiceOf(need('bind.type', 'personality'), ['personality', 'team']), name: idOf(name) };
  const speaksFor = bind.type === 'personality' ? [bind.name] : membersOf(files, bind.name);
  if (!speaksFor) fail(name, `there is no team "${bind.name}". Put its manifest in teams/${bind.name}.yaml.`);

  const id = entry.read('id', idOf);
  if (id !== undefined && !entry.get(secret)) return { key: id, platform, bind, speaksFor };
  for (const key of [secret, keyFrom]) need(key, '…');
  const given: Record<string, string> = {};
  const oauth: Record<string, string> = {};
  for (const [key, read] of Object.entries(fields)) {
    const line = entry.get(key);
    if (line) (key.startsWith('oauth.') ? oauth : given)[key.replace('oauth.', '')] = read(line, secrets);
  }
  // The roster's type ties its fields to the platform's credentials, and the required ones were checked above.
  const credentials = (Object.keys(oauth).length > 0 ? { ...given, oauth } : given) as Credentials[Platform];
  return { key: id ?? derivedBotKey(given[keyFrom] ?? ''), platform, bind, speaksFor, credentials } as Bot;
}

/** The keys from before there were lists, as the entry that they stand for. */
function legacyEntries(main: Settings, platform: Platform): Settings[] {
  const isSlack = platform === 'slack' && LEGACY_SLACK_KEYS.every((key) => main.get(key));
  const token = isSlack ? main.get('slackBotToken') : platform === 'telegram' ? main.get('telegramToken') : undefined;
  if (!token) return [];
  const implied = (key: string, value: string): KeyLine => ({ ...token, key, value, below: [] });
  const entry = new Settings([token]);
  entry.alias(ROSTERS[platform].secret, token);
  entry.alias('appToken', isSlack ? main.get('slackAppToken') : undefined);
  entry.alias('bind.type', implied('bind.type', 'personality'));
  entry.alias('bind.name', main.get('personality') ?? implied('personality', 'researcher'));
  return [entry];
}

/** With only an `id` and a `bind`, an entry is a Cloud API number that another host holds. */
function isPairedDevice(entry: Settings): boolean {
  if (entry.get('token') || entry.get('phoneNumberId')) return false;
  return PAIRED_DEVICE_KEYS.some((key) => entry.get(key)) || !entry.get('id') || !entry.get('bind.name');
}

function startOf(entry: Settings): Place {
  return entry.lines[0] ?? FILE;
}

function nameOf(entry: Settings): string {
  return entry.prefix.slice(0, -1);
}
