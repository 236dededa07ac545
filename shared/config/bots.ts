import type { ZodObject } from 'zod';
import { sha256 } from '../content-hash.ts';
import { messageOf } from '../errors.ts';
import { FACTS } from '../platforms/facts.ts';
import { PLATFORMS, type Platform } from '../platforms/platform.ts';
import type { Bot } from './config.ts';
import { Findings, fail } from './findings.ts';
import type { BotSlip } from './main-keys.ts';
import { entriesFor } from './older-keys.ts';
import { parseSettings } from './parse-settings.ts';
import { configSchema } from './schema.ts';
import type { Secrets } from './secrets.ts';
import { Settings } from './settings.ts';
import type { Sources } from './sources.ts';
import { membersOf } from './teams.ts';
import { isId } from './values.ts';

/** The bots whose entries are sound. A fault in an entry is a problem for that bot alone. */
export function readBots(main: Settings, slips: readonly BotSlip[], sources: Sources): Map<string, Bot> {
  const bots = new Map<string, Bot>();
  for (const platform of PLATFORMS) {
    const entries = entriesFor(main, platform);
    for (const { entry: name } of slips.filter((slip) => slip.platform === platform)) {
      if (!entries.some((entry) => entry.name === name)) entries.push(new Settings([], name));
    }
    for (const entry of entries) {
      const slipped = slips.filter((slip) => slip.entry === entry.name);
      const report = (message: string) =>
        sources.findings.problems.push({ message, bot: whatIsKnownOf(platform, entry, slipped.length > 0, sources) });
      for (const { message } of slipped) report(message);
      if (slipped.length > 0) continue;
      try {
        const bot = readBot(platform, entry, sources);
        if (bots.has(bot.key)) {
          fail(entry.get('id') ?? entry.place, `another bot has the key "${bot.key}". Give each bot its own id.`);
        }
        bots.set(bot.key, bot);
      } catch (error) {
        report(messageOf(error));
      }
    }
  }
  return bots;
}

function readBot(platform: Platform, entry: Settings, { files, secrets }: Sources): Bot {
  const { id, bind } = parseSettings(configSchema().bot, entry);
  const speaksFor = bind.type === 'personality' ? [bind.name] : membersOf(files, bind.name);
  if (!speaksFor) {
    const cause = `there is no team "${bind.name}". Put its manifest in teams/${bind.name}.yaml.`;
    fail(entry.get('bind.name') ?? entry.place, cause);
  }
  const roster = FACTS[platform].roster;
  const schema: ZodObject = configSchema().credentials[platform];
  const read = (fields: ZodObject): unknown =>
    parseSettings(fields, entry, { textOf: (line) => secrets.resolve(line) });
  const readGiven = (fields: readonly string[] = []) => {
    const given = fields.filter((field) => entry.get(field));
    const mask: Record<never, true> = Object.fromEntries(given.map((field) => [field, true]));
    return given.length > 0 ? read(schema.pick(mask)) : undefined;
  };
  const known = { platform, bind, speaksFor, addressing: readGiven(roster.addressing) };
  if (id !== undefined && !entry.get(roster.secret)) {
    return { key: id, ...known, webhook: readGiven(roster.webhook) } as Bot;
  }
  const credentials = read(schema);
  // These are the credentials that this platform declares, which the compiler cannot follow through the union.
  return { key: id ?? derivedKey(platform, entry, secrets), ...known, credentials } as Bot;
}

function derivedKey(platform: Platform, entry: Settings, secrets: Secrets): string | undefined {
  return entry.read(FACTS[platform].roster.keyFrom, (line) => sha256(secrets.resolve(line)).slice(0, 24));
}

/** The key and the binding of a broken entry, as far as they can be read. */
function whatIsKnownOf(platform: Platform, entry: Settings, hasSlips: boolean, { files, secrets }: Sources) {
  const unreported = new Findings();
  const [id, name, type] = ['id', 'bind.name', 'bind.type'].map((key) => entry.word(key));
  const speaksFor = unreported.orWarning(() => {
    // An entry that has no trace of a binding is nobody's yet.
    if (name === undefined) return type || hasSlips ? undefined : [];
    if (!isId(name)) return undefined;
    if (type === 'personality') return [name];
    return type?.toLowerCase() === 'team' ? membersOf(files, name) : [name, ...(membersOf(files, name) ?? [])];
  });
  const key = id ?? unreported.orWarning(() => derivedKey(platform, entry, secrets));
  return { platform, key: key && isId(key) ? key : undefined, speaksFor };
}
