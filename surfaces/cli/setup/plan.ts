// Setup collects its answers in a plan, and touches the config only once it has them all.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withAllowed, withSettings } from '../../../infra/starter/extend-files.ts';
import { initStateDir } from '../../../infra/starter/init-state-dir.ts';
import { replaceFiles } from '../../../infra/starter/replace-files.ts';
import { isAllowed } from '../../../shared/config/allowlist.ts';
import type { Config, HeldBot } from '../../../shared/config/config.ts';
import { readConfigFile } from '../../../shared/config/config-file.ts';
import { readStateDir } from '../../../shared/config/load-config.ts';
import { Settings } from '../../../shared/config/settings.ts';
import { stateDirOf } from '../../../shared/config/state-dir.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { type Dialogue, unusedName } from './dialogue.ts';
import type { SetupFlags, SetupPlatform } from './flags.ts';

export interface Plan {
  dialogue: Dialogue;
  flags: SetupFlags;
  /** The state directory as setup found it. */
  config: Config;
  main: Settings;
  /** The lines to add to config.yaml. */
  settings: Record<string, string>;
  /** The files to add under secrets/, by reference. */
  secrets: Map<string, string>;
}

export interface Sender {
  personality: string;
  bot: HeldBot<SetupPlatform>;
}

export interface Destination extends Sender {
  name: string;
  chatId: string;
}

function readValidConfig() {
  const { config, files } = readStateDir(stateDirOf(process.env), process.env);
  const [problem] = config.problems;
  if (problem) throw new OutboxError('CONFIG_BROKEN', `${problem.message}\nFix that first. Nothing was written.`);
  return { config, main: readConfigFile(files, '.') ?? new Settings([]) };
}

export function openPlan(dialogue: Dialogue, flags: SetupFlags): Plan {
  return { dialogue, flags, ...readValidConfig(), settings: {}, secrets: new Map() };
}

/** Keeps a secret in a new file, and sets the key to its reference. */
export function setSecret({ config, secrets, settings }: Plan, key: string, name: string, secret: string): void {
  const ref = unusedName(name, (ref) => existsSync(join(config.stateDir, 'secrets', ref)));
  secrets.set(ref, secret);
  settings[key] = `\${secrets:${ref}}`;
}

/** The allowlist comes last, so that nothing can be posted until the rest is in place. */
export function writePlan({ main, settings, secrets }: Plan, { personality, bot, chatId }: Destination): void {
  const { config, main: now } = readValidConfig();
  const path = (file: string) => join(config.stateDir, file);
  // A repeated key would silently replace the one that somebody else has just written.
  const changed = Object.keys(settings).find((key) => now.word(key) !== main.word(key));
  if (changed) throw new OutboxError('CONFLICT', `${changed} was set meanwhile. Nothing was written: run setup again.`);

  // A directory that is already in use gets no starter personalities.
  if (config.bots.size === 0) initStateDir(config.stateDir);
  const saved = (file: string, otherwise: string) =>
    existsSync(path(file)) ? readFileSync(path(file)) : Buffer.from(otherwise);
  const files = new Map<string, string | Buffer>();
  for (const [ref, secret] of secrets) files.set(path(`secrets/${ref}`), `${secret}\n`);
  if (Object.keys(settings).length > 0)
    files.set(path('config.yaml'), withSettings(saved('config.yaml', ''), settings));
  if (!isAllowed(config, personality, bot.platform, chatId)) {
    const allowlist = saved('messaging.json', '{}\n').toString();
    files.set(path('messaging.json'), withAllowed(allowlist, personality, `${bot.platform}:${chatId}`));
  }
  replaceFiles(files);
}
