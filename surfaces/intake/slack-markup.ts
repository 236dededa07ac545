// Slack's mrkdwn, and the two lesser forms that its fields take.
import { type Atom, bareAddress, EMOJI, type Syntax } from './chat-markup.ts';
import { codeBlock, linked, mention, type Style, timeText, words } from './nodes.ts';

const ENTITIES: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>' };
const decode = (text: string) => text.replace(/&(?:amp|lt|gt);/g, (entity) => ENTITIES[entity] ?? entity);

const LINK = /<((?:[a-zA-Z][\w+.-]*:\/\/|mailto:|tel:)[^<>|\n]+)(?:\|([^<>]*))?>/;

const ANGLED: Atom[] = [
  { pattern: LINK, read: ([url = '', label = '']) => linked(decode(url.trim()), words(decode(label))) },
  {
    pattern: /<!date\^(\d+)\^[^<>|^]*\^?([^<>|]*)\|?([^<>]*)>/,
    read: ([seconds = '', url = '', label]) => linked(decode(url), words(label ? decode(label) : timeText(seconds))),
  },
  {
    pattern: /<([@#](?=\w)|!(?=here|channel|everyone|group|subteam\^))(?:subteam\^)?([\w.-]+)(?:\|([^<>\n]*))?>/,
    read: ([sign, id = '', label], dropped) => mention(sign === '#' ? '#' : '@', decode(label || id), dropped),
  },
];

/** Slack shows a link inside code. Markdown cannot, so its address is written out. */
const codeText = (text: string) =>
  decode(text.replace(new RegExp(LINK, 'g'), (_, url, label) => (label && label !== url ? `${label} (${url})` : url)));

/** A mark counts only at the edge of a word, and a style ends with its line. */
function style(mark: string, as: Style) {
  const edge = `[\\p{L}\\p{N}${mark}]`;
  const inner = `(?:[^${mark}\\n]|(?<=[\\p{L}\\p{N}])[${mark}](?=[\\p{L}\\p{N}]))+`;
  return { pattern: new RegExp(`(?<!${edge})[${mark}](?!\\s)(${inner})[${mark}](?!${edge})`, 'u'), as: [as] };
}

export const PLAIN_TEXT: Syntax = { atoms: [bareAddress(decode), EMOJI], styles: [], unescape: decode };

/** With formatting off, Slack still reads links and mentions. */
export const UNFORMATTED: Syntax = { ...PLAIN_TEXT, atoms: [...ANGLED, ...PLAIN_TEXT.atoms] };

export const MRKDWN: Syntax = {
  atoms: [
    { pattern: /`([^`\n]+)`/, read: ([code = '']) => [{ type: 'inlineCode', value: codeText(code) }] },
    ...UNFORMATTED.atoms,
  ],
  styles: [style('*', 'strong'), style('_', 'emphasis'), style('~', 'delete')],
  unescape: decode,
  blocks: {
    quote: /(?:>|&gt;) ?/,
    quoteRest: /^(?:>|&gt;){3} ?/m,
    code: (content) => codeBlock(codeText(content).replace(/^\n|\n$/g, '')),
  },
};
