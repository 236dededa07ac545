import { createRequire } from 'node:module';
import { messageOf } from '../errors.ts';
import { type Findings, fail, quoted } from './findings.ts';
import type { StateFiles } from './state-files.ts';
import { ID_RULE, isId, withoutPasteMarks } from './values.ts';

/** A broken manifest is only a warning here. It becomes a problem when a bot is bound to that team. */
export function readTeams(files: StateFiles, findings: Findings): Map<string, string[]> {
  const manifests = (findings.orWarning(() => files.names('teams')) ?? []).filter((name) => name.endsWith('.yaml'));
  const teams = new Map<string, string[]>();
  for (const name of manifests.map((manifest) => manifest.slice(0, -'.yaml'.length))) {
    const members = findings.orWarning(() => membersOf(files, name));
    if (members) teams.set(name, members);
  }
  return teams;
}

export function membersOf(files: StateFiles, team: string): string[] | undefined {
  const file = `teams/${team}.yaml`;
  const text = files.text(file);
  if (text === undefined) return undefined;
  const members = parseManifest(file, text)?.members;
  const ids: unknown[] = Array.isArray(members) ? members.map((member) => member?.personality ?? member) : [undefined];
  if (!ids.every((id) => typeof id === 'string')) {
    fail({ file }, '"members" must be a list, with one "- personality: <id>" for each member.');
  }
  const wrong = ids.find((id) => !isId(id));
  if (wrong === undefined) return [...new Set(ids)];
  const line = text.split(/\r\n?|\n/).findIndex((row) => /personality|^\s*-/.test(row) && row.includes(wrong)) + 1;
  return fail({ file, line: line || undefined }, `the member ${quoted(wrong)} is not an id, made of ${ID_RULE}.`);
}

function parseManifest(file: string, text: string): { members?: unknown } | null {
  const yaml = createRequire(import.meta.url)('yaml') as typeof import('yaml');
  try {
    // The failsafe schema keeps an id such as `007` a string.
    return yaml.parse(withoutPasteMarks(text), { schema: 'failsafe', logLevel: 'error' });
  } catch (error) {
    const line = error instanceof yaml.YAMLError ? error.linePos?.[0].line : undefined;
    return fail({ file, line }, `this is not valid YAML. ${messageOf(error).split(/ at line \d/, 1)[0]}.`);
  }
}
