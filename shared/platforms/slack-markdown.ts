// Slack takes a rich_text block, in which text is never markup, and a plain text for notifications.
import {
  type Block,
  type Dialect,
  gapBefore,
  groupBy,
  mergeRuns,
  plainText,
  prefixOf,
  type Run,
} from '../markdown/block.ts';
import { headingAsBold } from '../markdown/styled.ts';
import { SLACK_MENTION } from './slack.ts';

/** Slack states no limit for rich_text. This is its limit for a Markdown block, applied to the whole JSON. */
const MAX_JSON = 12_000;
/** A link cannot be cut, so a longer address is text, which can. */
const MAX_URL = 3000;
const MAX_INDENT = 8;

function mentionOf(tag: string) {
  const id = tag.slice(2, -1).split('|')[0] ?? '';
  if (tag[1] === '@') return { label: `@${id}`, element: { type: 'user', user_id: id } };
  if (tag[1] === '#') return { label: `#${id}`, element: { type: 'channel', channel_id: id } };
  const group = id.split('^')[1];
  if (group) return { label: `@${group}`, element: { type: 'usergroup', usergroup_id: group } };
  return { label: `@${id}`, element: { type: 'broadcast', range: id } };
}

function elementOf({ text, url, mention, ...style }: Run): object {
  const element = mention ? mentionOf(mention).element : url ? { type: 'link', url, text } : { type: 'text', text };
  return Object.keys(style).length > 0 ? { ...element, style } : element;
}

const holding = (type: string, runs: Run[]) => ({ type, elements: mergeRuns(runs).map(elementOf) });

/** Neighbouring blocks with the same key share an element. */
function containerOf(block: Block): Block | string {
  const { kind, quote, item, depth } = block;
  if (kind === 'pre') return block;
  if (quote) return `quote ${quote}`;
  if (item && item.number === undefined && depth - 1 <= MAX_INDENT) return `bullet ${depth}`;
  // Slack letters the items of an inner list, and starts none at 0. Those keep their numbers as text.
  return item?.number && depth === 1 ? 'ordered' : 'section';
}

function elementsOf(blocks: Block[]): object[] {
  // A number that does not follow the one before it starts another list.
  const groups = groupBy([...blocks.entries()], ([index, block]) => {
    const container = containerOf(block);
    return container === 'ordered' ? `ordered ${(block.item?.number ?? 0) - index}` : container;
  });
  return groups.map(([container, entries], at) => {
    const group = entries.map(([, block]) => block);
    const first = group[0] as Block;
    if (typeof container !== 'string') {
      const { runs, quote, language } = first;
      return { ...holding('rich_text_preformatted', runs), ...(quote && { border: 1 }), ...(language && { language }) };
    }
    const [style] = container.split(' ');
    if (style === 'bullet' || style === 'ordered') {
      const offset = (first.item?.number ?? 1) - 1;
      const elements = group.map(({ runs }) => holding('rich_text_section', runs));
      return { type: 'rich_text_list', style, indent: first.depth - 1, ...(offset > 0 && { offset }), elements };
    }
    const runs = group.flatMap((block, index) => [
      { text: (index > 0 ? gapBefore(block) : '') + prefixOf(block) },
      ...block.runs,
    ]);
    if (style === 'quote') return holding('rich_text_quote', runs);
    // Each element starts a line of its own, so only the blank lines around a section have to be written.
    const next = groups[at + 1]?.[1][0]?.[1];
    const before = at > 0 && !first.tight ? '\n' : '';
    return holding('rich_text_section', [{ text: before }, ...runs, { text: next ? gapBefore(next) : '' }]);
  });
}

export const dialect: Dialect = {
  links: (url) => url.length <= MAX_URL,
  mentions: {
    pattern: SLACK_MENTION,
    label: (tag) => mentionOf(tag).label,
  },
  adapt: headingAsBold,
  write: (blocks) => ({ text: plainText(blocks), markup: [{ type: 'rich_text', elements: elementsOf(blocks) }] }),
  fits: ({ markup }) => JSON.stringify(markup).length <= MAX_JSON,
  // Emoji names are not read inside rich_text.
  warnings: () => [],
};
