import { join } from 'node:path';
import { withoutUndefined } from '../without-undefined.ts';
import type { Personality } from './config.ts';
import { readConfigFile } from './config-file.ts';
import type { Findings } from './findings.ts';
import { readOutboundPolicy } from './outbound-policy.ts';
import { Settings } from './settings.ts';
import type { StateFiles } from './state-files.ts';
import { textOf } from './values.ts';

export interface PersonalityFile {
  personality: Personality;
  settings: Settings;
}

export function readPersonalities(files: StateFiles, findings: Findings): PersonalityFile[] {
  const ids = findings.orProblem(() => files.names('personalities')) ?? [];
  return ids.flatMap((id) => findings.orProblem(() => readPersonality(files, id, findings), id) ?? []);
}

function readPersonality(files: StateFiles, id: string, findings: Findings): PersonalityFile | undefined {
  const folder = join('personalities', id);
  const names = files.names(folder);
  if (names.length === 0) return undefined;
  const settings = readConfigFile(files, folder) ?? (names.includes('SOUL.md') ? new Settings([]) : undefined);
  if (!settings) return undefined;
  const prose = (key: string) => textOf(settings.lines.findLast((line) => line.key.toLowerCase() === key));
  const personality = withoutUndefined({
    id,
    folder: join(files.stateDir, folder),
    name: prose('name'),
    description: prose('description'),
    policy: readOutboundPolicy(settings.lines, findings),
  });
  return { personality, settings };
}
