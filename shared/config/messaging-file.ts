import { messageOf } from '../errors.ts';
import { isPlatform, PLATFORMS } from '../platforms/platform.ts';
import { isDomainEntry } from './allowlist.ts';
import { type Findings, fail, located, quoted } from './findings.ts';
import type { Place } from './key-lines.ts';
import { didYouMean, nearest } from './spelling.ts';
import type { StateFiles } from './state-files.ts';
import { withoutPasteMarks } from './values.ts';

const file = 'messaging.json';
const EXAMPLE = '{"writer": ["telegram:-1001234567890"]}';

export function readAllowlist(files: StateFiles, findings: Findings): Map<string, string[]> {
  const allowlist = new Map<string, string[]>();
  findings.orProblem(() => {
    const saved = files.text(file);
    if (saved === undefined) return;
    const text = withoutPasteMarks(saved);
    const lists = parse(text);
    const keyLines = linesOfKeys(text);
    for (const [id, list] of Object.entries(lists)) {
      const [line, repeat] = keyLines.get(id) ?? [];
      const read = () => {
        // JSON.parse would keep the second list and drop the first without a word.
        if (repeat) fail({ file, line: repeat }, `${quoted(id)} is also on line ${line}. Merge the two lists.`);
        allowlist.set(id, entriesOf(id, list, { file, line }, findings));
      };
      findings.orProblem(read, id);
    }
  });
  return allowlist;
}

function parse(text: string): object {
  if (!text.trim())
    fail({ file, line: 1 }, `this file is empty, so every target is denied. List them as in ${EXAMPLE}.`);
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    const position = /at position (\d+)/.exec(messageOf(error))?.[1] ?? /,\s*[\]}]|[“”']|\/\//.exec(text)?.index;
    const line = text.slice(0, Number(position ?? 0)).split('\n').length;
    const fix = `Use straight double quotes, no comments and no comma after a last item, as in ${EXAMPLE}.`;
    fail({ file, line }, `this is not valid JSON, so every target is denied. ${fix}`);
  }
  if (typeof parsed === 'object' && parsed !== null && !Array.isArray(parsed)) return parsed;
  return fail({ file, line: 1 }, `this must be an object with a list for each personality, as in ${EXAMPLE}.`);
}

/** The lines on which each top-level key of a valid JSON object stands. */
function linesOfKeys(text: string): Map<string, number[]> {
  const lines = new Map<string, number[]>();
  let [line, depth, last] = [1, 0, ''];
  for (const [token] of text.matchAll(/"[^"\\]*(?:\\.[^"\\]*)*"|[\n{}:]/g)) {
    if (token === '\n') line++;
    else if (token === '{') depth++;
    else if (token === '}') depth--;
    else if (token !== ':') last = JSON.parse(token);
    else if (depth === 1) lines.set(last, [lines.get(last)?.[0] ?? [], line].flat());
  }
  return lines;
}

function entriesOf(id: string, list: unknown, place: Place, findings: Findings): string[] {
  if (!Array.isArray(list) || !list.every((entry) => typeof entry === 'string')) {
    fail(place, `${quoted(id)} must have a list of "<platform>:<target>" strings, as in ${EXAMPLE}.`);
  }
  return list.map((typed) => {
    const [name = '', ...rest] = typed.split(':');
    const [platform, target] = [name.trim().toLowerCase(), rest.join(':').trim()];
    const entry = `${platform}:${target}`;
    if (isDomainEntry(entry) || (isPlatform(platform) && /^(\*|[^*,]+)$/.test(target))) return entry;
    if (typed.trim() === '*') return '*';
    const meant = isPlatform(platform) ? undefined : nearest(platform, PLATFORMS);
    const forms = 'An entry is "<platform>:<target>", "<platform>:*", "email:*@<domain>" or "*".';
    findings.warnings.add(located(place, `${quoted(typed)} allows nothing. ${forms}${didYouMean(meant)}`));
    return typed;
  });
}
