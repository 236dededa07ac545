// Telegram takes the text as readers see it, and a list of entities over it. Nothing needs escaping.
import { type Dialect, textOf, WEB } from '../markdown/block.ts';
import { headingAsBold } from '../markdown/styled.ts';
import type { Span, StyledText } from '../model/part.ts';
import { MAX_ENTITIES } from './telegram.ts';

const TYPES: Partial<Record<Span['style'], string>> = {
  strike: 'strikethrough',
  quote: 'blockquote',
  link: 'text_link',
};

function entitiesOf({ spans }: StyledText) {
  return spans.map(({ style, start, end, url, language }) => ({
    type: TYPES[style] ?? style,
    offset: start,
    length: end - start,
    ...(url && { url }),
    ...(language && { language }),
  }));
}

export const dialect: Dialect = {
  links: (url) => WEB.test(url),
  adapt(block) {
    if (!textOf(block.runs).includes('\t')) return headingAsBold(block);
    // Telegram would turn a tab into one space, which loses the indents of code.
    const runs = block.runs.map((run) => ({ ...run, text: run.text.replaceAll('\t', '    ') }));
    return headingAsBold({ ...block, runs });
  },
  write: (_, shown) => ({ text: shown.text, markup: entitiesOf(shown) }),
  fits: ({ shown }) => (shown?.spans.length ?? 0) <= MAX_ENTITIES,
};
