import { plural } from '../../../shared/describe.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { asParagraphs } from '../output.ts';
import { AREAS, type Finding } from './finding.ts';

const COLOURS = { ok: 32, note: 36, warning: 33, error: 31 };

export function summaryOf(findings: Finding[]): string {
  const counts = ['error', 'warning'].map((level) =>
    plural(findings.filter((finding) => finding.level === level).length, level),
  );
  return `${counts.join(', ')}.`;
}

/** One line for each area that is sound, then the others in full. With `verbose`, every area is in full. */
export function reportOf(findings: Finding[], { verbose = false, colour = false } = {}): string {
  const label = (level: Finding['level'], width: number) =>
    colour ? `\x1b[${COLOURS[level]}m${level.padEnd(width)}\x1b[0m` : level.padEnd(width);
  const shown = findings.filter((finding) => verbose || finding.level === 'ok' || !finding.routine);
  const sound: string[] = [];
  const sections: string[] = [];
  for (const area of AREAS) {
    const inArea = shown.filter((finding) => finding.area === area);
    const [first, ...more] = inArea;
    if (!first) continue;
    if (!verbose && inArea.every(({ level }) => level === 'ok')) {
      const rest = more.length > 0 ? ` (and ${more.length} more)` : '';
      sound.push(`${label('ok', 4)}${area.padEnd(11)}${revealLine(first.message)}${rest}`);
      continue;
    }
    const lines = inArea.flatMap((finding) => [
      `  ${label(finding.level, 9)}${revealLine(finding.message)}`,
      ...(finding.level === 'ok' ? [] : [`${' '.repeat(11)}Fix: ${revealLine(finding.fix)}`]),
    ]);
    sections.push([area.toUpperCase(), ...lines].join('\n'));
  }
  const hint = verbose ? '' : ' `ethos doctor --verbose` lists every check, and all that is not gated.';
  return asParagraphs(sound.join('\n'), ...sections, summaryOf(findings) + hint);
}
