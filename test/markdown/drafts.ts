// Random Markdown, and a way to compare two readings of one message.
import fc from 'fast-check';

/** Each word and address gets a number once the draft is whole, so that the loss of any one shows. */
const WORD = 'WORD';
const ADDRESS = 'https://example.com/a_b/WORD';

const oneOf = (...values) => fc.constantFrom(...values);
const joined = (piece, separators, maxLength) =>
  fc
    .array(fc.tuple(piece, oneOf(...separators)), { minLength: 1, maxLength })
    .map((pairs) => pairs.flat().slice(0, -1).join(''));

const NOISE = [
  ...[
    '\\*',
    '\\_',
    '\\`',
    '\\~\\~',
    '||',
    '\\\\',
    '\\#',
    '\\>',
    '\\-',
    '1\\.',
    '\\[',
    '\\]',
    '&amp;',
    '&lt;',
    '"',
    '.',
    ')',
  ],
  ...[
    '<b>',
    '</script>',
    '<@U123>',
    '<!here>',
    '<@123>',
    '@everyone',
    ':tada:',
    'snake_case',
    '2*3',
    '👩‍👩‍👧',
    '日本語',
    'שלום',
  ],
];

const { line } = fc.letrec((tie) => ({
  line: joined(tie('piece'), [' ', ' ', ' ', ', ', ''], 4),
  piece: fc.oneof(
    { maxDepth: 3 },
    { weight: 5, arbitrary: fc.constant(WORD) },
    { weight: 2, arbitrary: oneOf(...NOISE) },
    oneOf('`WORD`', '`` WORD`* ``', '`**WORD__`', `${ADDRESS} `, `<${ADDRESS}>`, `![WORD](${ADDRESS})`),
    {
      weight: 3,
      arbitrary: fc.tuple(oneOf('**', '*', '_', '~~', '***'), tie('line')).map(([mark, text]) => mark + text + mark),
    },
    fc
      .tuple(tie('line'), oneOf(ADDRESS, `${ADDRESS} "WORD"`, 'mailto:WORD@example.com', 'javascript:WORD', '/WORD'))
      .map(([label, url]) => `[${label}](${url})`),
  ),
}));

const under = (marker, text) => marker + text.replaceAll('\n', `\n${' '.repeat(marker.length)}`);

const { blocks } = fc.letrec((tie) => ({
  blocks: joined(tie('block'), ['\n\n'], 4),
  block: fc.oneof(
    { maxDepth: 2 },
    { weight: 3, arbitrary: joined(line, ['\n', '  \n'], 3) },
    fc.tuple(oneOf('# ', '### ', '##### '), line).map((pair) => pair.join('')),
    oneOf('---', '```js\nWORD *a*\n\n\tWORD\n```', '````\n```\nWORD\n````', '~~~ WORD WORD\n~~~', `[WORD]: ${ADDRESS}`),
    fc.tuple(line, line).map(([a, b]) => `| WORD | ${WORD} |\n|---|--:|\n| ${a} | ${b} |`),
    tie('blocks').map((text) => text.replace(/^/gm, '> ')),
    fc
      .tuple(
        oneOf('- ', '1. ', '7. '),
        oneOf('', '[x] WORD\n\n'),
        fc.array(tie('blocks'), { minLength: 1, maxLength: 2 }),
      )
      .map(([marker, task, items]) => items.map((item) => under(marker, task + item)).join('\n')),
  ),
}));

/** Most fit one message. The rest repeat their blocks, or have one block that is longer than a message. */
export const drafts = fc
  .oneof(
    { weight: 12, arbitrary: blocks },
    blocks.map((text) => `${text}\n\n`.repeat(Math.ceil(4500 / (text.length + 20)))),
    fc
      .tuple(oneOf(['', ''], ['> **', '**'], ['```\n', '\n```'], ['- _', '_']), oneOf('WORD ', 'WORD\n', '`WORD` '))
      .map(([[open, close], word]) => `${open}${`${word}and then some more `.repeat(180)}WORD${close}`),
  )
  .map((template) => {
    let count = 0;
    return `${WORD}\n\n${template}`.replaceAll(WORD, () => `q${count++}z`);
  });

/** Each visible character with its styles. White space is left out, and every bullet is the same. */
export function styledCharacters({ text, spans }) {
  const styles = Array.from({ length: text.length }, () => new Set());
  for (const { style, start, end, url } of spans) {
    // Platforms link a bare address by themselves.
    if (style === 'mention' || text.slice(start, end) === url) continue;
    for (let at = start; at < end; at++) styles[at].add(url ? decodeURI(url) : style);
  }
  return Array.from(text.replaceAll('•', '-').matchAll(/\S/g), ({ 0: character, index }) =>
    [character, ...[...styles[index]].sort()].join(' '),
  );
}
