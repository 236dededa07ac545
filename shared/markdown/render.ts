// From a Markdown draft to the messages that a platform is given.
import { OutboxError } from '../errors.ts';
import type { Part, StyledText } from '../model/part.ts';
import type { Source } from '../model/source.ts';
import type { Warning } from '../model/warning.ts';
import type { PlatformFacts } from '../platforms/platform-facts.ts';
import { draftWarnings, partsWarning } from '../text/warnings.ts';
import type { Block, Dialect } from './block.ts';
import { layOut } from './layout.ts';
import { linkWarnings } from './links.ts';
import { parseMarkdown } from './parse.ts';
import { splitBlocks } from './split.ts';
import { shownOf } from './styled.ts';

export type FormattedPart = Part & { shown: StyledText };

export function renderMarkdown(
  { text: markdown, mentions }: Pick<Source, 'text' | 'mentions'>,
  facts: PlatformFacts,
  dialect: Dialect,
): { parts: FormattedPart[]; warnings: Warning[] } {
  // The parser skips a byte order mark without counting it in its offsets.
  const source = markdown.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  const { blocks, links } = layOut(parseMarkdown(source), source, mentions ? dialect : withoutMentions(dialect));
  if (blocks.length === 0) throw new OutboxError('INVALID_INPUT', 'The Markdown has marks, but no text to show.');

  const write = (some: Block[]): FormattedPart => {
    const adapted = startAtMargin(some).map((block) => dialect.adapt?.(block) ?? block);
    const shown = shownOf(adapted);
    return { ...dialect.write(adapted, shown), shown };
  };
  const fits = (part: Part) => facts.lengthOf(part.text) <= facts.maxLength && (dialect.fits?.(part) ?? true);
  const whole = write(blocks);
  const parts = dialect.unsplit || fits(whole) ? [whole] : splitBlocks(blocks, (some) => fits(write(some))).map(write);

  // Entities and escapes can spell what the source does not show, so what readers get is searched too.
  const searched = [markdown, ...parts.map(({ shown }) => shown.text), ...links.map(({ url }) => url)].join('\n');
  const altered = parts.flatMap(({ shown }) => dialect.warnings?.(shown) ?? facts.warnings(shown.text.trim()));
  const warnings = [
    ...draftWarnings(searched),
    ...linkWarnings(links),
    ...partsWarning(parts.length, facts),
    ...altered,
  ];
  return { parts, warnings: [...new Map(warnings.map((warning) => [warning.code, warning])).values()] };
}

function withoutMentions({ mentions: _, ...dialect }: Dialect): Dialect {
  return dialect;
}

/** Platforms trim a message, so its first block cannot be indented. */
function startAtMargin([first, ...rest]: Block[]): Block[] {
  return first ? [{ ...first, depth: first.item ? 1 : 0 }, ...rest] : [];
}
