import { readBots } from './bots.ts';
import type { Config } from './config.ts';
import { readConfigFile } from './config-file.ts';
import { Findings } from './findings.ts';
import { checkMainKeys } from './main-keys.ts';
import { readOptions } from './main-options.ts';
import { readAllowlist } from './messaging-file.ts';
import { readModels } from './models.ts';
import { readDestinations } from './named-destinations.ts';
import { unusableEntries } from './older-keys.ts';
import { readPersonalities } from './personalities.ts';
import { Secrets } from './secrets.ts';
import { Settings } from './settings.ts';
import { readOidc } from './single-sign-on.ts';
import type { Env } from './state-dir.ts';
import { StateFiles } from './state-files.ts';
import { readTeams } from './teams.ts';
import { readWebhooks } from './webhooks.ts';

export interface Reading {
  config: Config;
  files: StateFiles;
  /** config.yaml is broken as a whole, so `config.bots` may lack some. */
  mainIsBroken: boolean;
  /** config.yaml has no final line break. */
  endsMidLine: boolean;
}

/** Never throws: whatever is broken is in `problems`. */
export function loadConfig(stateDir: string, env: Env): Config {
  return readStateDir(stateDir, env).config;
}

export function readStateDir(stateDir: string, env: Env): Reading {
  const files = new StateFiles(stateDir);
  const findings = new Findings();
  const sources = { files, findings, secrets: new Secrets(files, env) };

  const main = findings.orProblem(() => readConfigFile(files, '.')) ?? new Settings([]);
  const slips = checkMainKeys(main, findings);
  const bots = readBots(main, slips.inBots, sources);
  const options = readOptions(main, bots, findings);
  const destinations = readDestinations(main, findings);
  const mainIsBroken = findings.problems.some((problem) => !problem.bot);
  const endsMidLine = main.lines.length > 0 && /[^\r\n]/.test(files.text('config.yaml')?.at(-1) ?? '');

  const allowlist = readAllowlist(files, findings);
  const read = readPersonalities(files, findings);
  const broken = new Set(findings.problems.flatMap((problem) => problem.personality ?? []));
  const sound = read.map(({ personality }) => personality).filter(({ id }) => !broken.has(id));
  const named = [
    ...read.map(({ personality }) => personality.id),
    ...broken,
    ...allowlist.keys(),
    ...[...bots.values()].flatMap((bot) => bot.speaksFor),
  ];
  const config: Config = {
    stateDir: files.stateDir,
    bots,
    allowlist,
    destinations,
    personalities: new Map(sound.map((personality) => [personality.id, personality])),
    teams: readTeams(files, findings),
    modelFor: readModels(main, read, sources),
    ...options,
    webhooks: readWebhooks(main, named, sources),
    unusable: [...unusableEntries(main), ...slips.unusable],
    problems: findings.problems,
  };
  const oidc = readOidc(main, sources);
  if (oidc) config.oidc = oidc;
  if (findings.warnings.size > 0) config.warnings = [...findings.warnings];
  return { config, files, mainIsBroken, endsMidLine };
}
