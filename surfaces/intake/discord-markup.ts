// Discord's Markdown. It has no tables, entities, indented code or underlined headings, and `__` underlines.
import { bareAddress, EMOJI, readInline, type Syntax } from './chat-markup.ts';
import { codeBlock, linked, mention, timeText, words } from './nodes.ts';

const asWritten = (text: string) => text;

const STYLES: Syntax['styles'] = [
  { pattern: /\*\*\*([^*]+)\*\*\*/, as: ['emphasis', 'strong'] },
  { pattern: /\*\*((?:[^*]|\*(?!\*))+\*?)\*\*/, as: ['strong'] },
  { pattern: /__((?:[^_]|_(?!_))+_?)__/, as: ['emphasis'], lacking: 'underlining, which is now italic' },
  { pattern: /\*(?!\s)((?:[^*]|\*\*[^*]+\*\*)+)(?<!\s)\*(?!\*)/, as: ['emphasis'] },
  { pattern: /(?<![\p{L}\p{N}_])_([^_]+)_(?![\p{L}\p{N}_])/u, as: ['emphasis'] },
  { pattern: /~~((?:[^~]|~(?!~))+)~~/, as: ['delete'] },
  { pattern: /\|\|((?:[^|]|\|(?!\|))+)\|\|/, as: [], lacking: 'the cover of a spoiler, whose text now shows' },
];

const TEXT_ATOMS: Syntax['atoms'] = [
  { pattern: /\\([!-/:-@[-`{-~])/, read: ([character = '']) => words(character) },
  { pattern: /``((?:[^`]|`(?!`))+)``|`([^`]+)`/, read: ([value = '']) => [{ type: 'inlineCode', value }] },
  { pattern: /<a?(:\w+:)\d+>/, read: ([name = '']) => words(name) },
  EMOJI,
];

const LABEL: Syntax = { atoms: TEXT_ATOMS, styles: STYLES, unescape: asWritten };

export const DISCORD: Syntax = {
  atoms: [
    {
      pattern: /\[((?:[^[\]\n]|\[[^[\]\n]*\])+)\]\(<?(https?:\/\/(?:[^\s<>()]|\([^\s<>()]*\))+)>?(?: "([^"\n]*)")?\)/,
      read: ([label = '', url = '', title], dropped) => [
        ...linked(url, readInline(label, LABEL, dropped)),
        ...words(title ? ` (${title})` : ''),
      ],
    },
    { pattern: /<(https?:\/\/[^\s<>]+)>/, read: ([url = '']) => linked(url) },
    { pattern: /<t:(\d+)(?::\w)?>/, read: ([seconds = '']) => words(timeText(seconds)) },
    {
      pattern: /<([@#])[!&]?(\d+)>|(?<![\w.])(@)(everyone|here)\b/,
      read: ([sign = '', name = ''], dropped) => mention(sign, name, dropped),
    },
    bareAddress(asWritten),
    ...TEXT_ATOMS,
  ],
  styles: STYLES,
  unescape: asWritten,
  blocks: {
    quote: /> /,
    quoteRest: /^>>> /m,
    code(content) {
      const [, language, code = ''] = /^(?:([\w+#.-]{1,32})\n(?=\s*\S)|\n)?(.*?)\n?$/s.exec(content) ?? [];
      return codeBlock(code, language);
    },
    lines: (text) =>
      text
        .replace(/^#{1,3} +(\S.*)$/gm, (_, title: string) => (title.includes('*') ? title : `**${title}**`))
        .replace(/^-# +/gm, '')
        .replace(/^( *)[-*] +(?=\S)/gm, '$1• '),
  },
};
