// From a Markdown draft to the messages that a platform is given.
import { OutboxError } from '../errors.ts';
import type { Part, StyledText } from '../model/part.ts';
import type { Source } from '../model/source.ts';
import type { Warning } from '../model/warning.ts';
import type { PlatformFacts } from '../platforms/platform-facts.ts';
import { draftWarnings, partsWarning } from '../text/warnings.ts';
import { type Block, type Dialect, type Run, textOf } from './block.ts';
import { layOut } from './layout.ts';
import { linkWarnings } from './links.ts';
import { parseMarkdown } from './parse.ts';
import { splitBlocks } from './split.ts';
import { shownOf } from './styled.ts';

type FormattedPart = Part & { shown: StyledText };

const STYLE_DROPPED = {
  code: 'style-dropped',
  message: 'A strikethrough, or a style inside a word, cannot be shown here. Its text is sent without it or its marks.',
};

/** Without their styles, `~~10~~8` and `x**y**z` read as "108" and "xyz". */
function losesMeaning(block: Block, { adapt }: Dialect): boolean {
  const { runs } = block;
  let kept: Run[] | undefined;
  return runs.some((run, index) => {
    const style = run.strike ? 'strike' : run.bold ? 'bold' : run.italic && 'italic';
    const edge = (runs[index - 1]?.text.slice(-1) ?? '') + run.text.charAt(0);
    if (!adapt || !style || (style !== 'strike' && !/[a-z\d]{2}/i.test(edge))) return false;
    kept ??= adapt(block).runs;
    return !kept[index]?.[style];
  });
}

export function renderMarkdown(
  { text: markdown, mentions }: Pick<Source, 'text' | 'mentions'>,
  facts: PlatformFacts,
  dialect: Dialect,
): { parts: FormattedPart[]; warnings: Warning[] } {
  const { blocks, links } = layOut(parseMarkdown(markdown), mentions ? dialect : { ...dialect, mentions: undefined });
  if (blocks.length === 0) throw new OutboxError('INVALID_INPUT', 'The Markdown has marks, but no text to show.');

  const write = (some: Block[]): FormattedPart => {
    const adapted = startAtMargin(some).map((block) => dialect.adapt?.(block) ?? block);
    const shown = shownOf(adapted);
    return { ...dialect.write(adapted, shown), shown };
  };
  const fitting = (some: Block[]): FormattedPart | undefined => {
    // No platform counts more than two UTF-16 units as one, so a text this long need not be written to know.
    if (some.reduce((sum, { runs }) => sum + textOf(runs).length, 0) > 2 * facts.maxLength) return undefined;
    const part = write(some);
    return facts.lengthOf(part.text) <= facts.maxLength && (dialect.fits?.(part) ?? true) ? part : undefined;
  };
  const whole = dialect.unsplit ? write(blocks) : fitting(blocks);
  const parts = whole ? [whole] : splitBlocks(blocks, (some) => fitting(some) !== undefined).map(write);

  // Entities and escapes can spell what the source does not show, so what readers get is searched too.
  const searched = [markdown, ...parts.map(({ shown }) => shown.text), ...links.map(({ url }) => url)].join('\n');
  const altered = parts.flatMap(({ shown }) => dialect.warnings?.(shown) ?? facts.warnings(shown.text.trim()));
  const warnings = [
    ...draftWarnings(searched),
    ...linkWarnings(links),
    ...partsWarning(parts.length, facts),
    ...altered,
    ...(blocks.some((block) => losesMeaning(block, dialect)) ? [STYLE_DROPPED] : []),
  ];
  return { parts, warnings: [...new Map(warnings.map((warning) => [warning.code, warning])).values()] };
}

/** Platforms trim a message, so its first block cannot be indented. */
function startAtMargin([first, ...rest]: Block[]): Block[] {
  return first ? [{ ...first, depth: first.item ? 1 : 0 }, ...rest] : [];
}
