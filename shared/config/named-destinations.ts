// `destinations.<name>.to` and `.description`. Like any key, a name is the same in any case, and with "-" or "_".
import type { NamedDestination } from './config.ts';
import { type Findings, fail, quoted } from './findings.ts';
import type { KeyLine } from './key-lines.ts';
import { keysOf, parseSettings } from './parse-settings.ts';
import { configSchema } from './schema.ts';
import { Settings } from './settings.ts';
import { didYouMean, folded, isNear, nearest } from './spelling.ts';
import { wordOf } from './values.ts';

const GROUP = 'destinations';
/** It starts with a letter, so that a filter can tell it from most chat ids. */
export const NAME = /^\p{L}[\p{L}\p{M}\p{N}_-]{0,63}$/u;

/** The name that a line is about, or nothing if it is another feature's line. */
function nameIn(line: KeyLine, fields: string[]): string | undefined {
  // With its colon left out, a key runs on into its value.
  const key = (line.key || line.value).split(/\s+(?=[^.]*$)/)[0] ?? '';
  const [group = '', name, ...rest] = key.split('.');
  const field = folded(rest.join('.'));
  const isOurs = folded(group) === GROUP;
  if (!isOurs && !(fields.includes(field) && isNear(folded(group), GROUP, 2))) return undefined;
  if (name === undefined) {
    return wordOf(line) === undefined ? undefined : fail(line, `write one line for each, as "${GROUP}.<name>.to: …".`);
  }
  const meant = `${GROUP}.${name}.${nearest(field, fields) ?? 'to'}`;
  if (key !== line.key) fail(line, `this line has no colon.${didYouMean(`${meant}: …`)}`);
  if (!NAME.test(name))
    fail(line, `${quoted(name)} cannot be a name. Start with a letter, and go on with letters, digits, "-" and "_".`);
  if (isOurs && field === '' && wordOf(line) === undefined) return undefined;
  return isOurs && fields.includes(field) ? name : fail(line, `unknown key ${quoted(key)}.${didYouMean(meant)}`);
}

export function readDestinations(main: Settings, findings: Findings): NamedDestination[] {
  const schema = configSchema().destination;
  const fields = keysOf(schema);
  const entries = new Map<string, { name: string; lines: KeyLine[] }>();
  for (const line of main.lines) {
    const name = findings.orProblem(() => nameIn(line, fields));
    if (name === undefined) continue;
    const entry = entries.get(folded(name)) ?? { name, lines: [] };
    entries.set(folded(name), entry);
    // Were the last line to win, a copied entry would silently send one place's posts to another.
    const earlier = entry.lines.find((one) => folded(one.key) === folded(line.key) && wordOf(one) !== wordOf(line));
    if (earlier) findings.orProblem(() => fail(line, `${line.key} is already set on line ${earlier.line}. Keep one.`));
    entry.lines.push(line);
  }
  return [...entries.values()].flatMap(({ name, lines }) => {
    const parsed = findings.orProblem(() => parseSettings(schema, new Settings(lines, `${GROUP}.${name}`)));
    return parsed ? { name, ...parsed.to, description: parsed.description } : [];
  });
}
