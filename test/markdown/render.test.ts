import { expect, test } from 'vitest';
import { renderSource } from '../../shared/draft.ts';
import { parseMarkdown } from '../../shared/markdown/parse.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { render } from './rendering.ts';

const partsOf = (text, platform, more?) => render({ text, ...more }, platform).parts;
const first = (text, platform, more?) => partsOf(text, platform, more)[0];
const codes = (text, platform = 'telegram') => render({ text }, platform).warnings.map(({ code }) => code);
const marked = ({ shown }, style) =>
  shown.spans.filter((span) => span.style === style).map(({ start, end }) => shown.text.slice(start, end));

const NEWS = '## 🎉 News\n\nIt is **out**,\nsee [notes](https://example.com/a_b).\n\n- one\n- [x] two';

test('an announcement is written in the terms of each platform', () => {
  expect(first(NEWS, 'telegram')).toMatchObject({
    text: '🎉 News\n\nIt is out,\nsee notes.\n\n• one\n• ☑ two',
    markup: [
      { type: 'bold', offset: 0, length: 7 },
      { type: 'bold', offset: 15, length: 3 },
      { type: 'text_link', offset: 24, length: 5, url: 'https://example.com/a_b' },
    ],
  });
  expect(first(NEWS, 'discord').text).toBe(NEWS.replace('[x]', '☑'));
  expect(first(NEWS, 'whatsapp').text).toBe(
    '*🎉 News*\n\nIt is *out*,\nsee notes (https://example.com/a_b).\n\n- one\n- ☑ two',
  );
  const plain = '🎉 News\n\nIt is out,\nsee notes (https://example.com/a_b).\n\n• one\n• ☑ two';
  expect(first(NEWS, 'slack')).toMatchObject({
    text: plain,
    markup: [{ type: 'rich_text', elements: [{ type: 'rich_text_section' }, { type: 'rich_text_list' }] }],
  });
  expect(first(NEWS, 'email')).toMatchObject({
    text: plain,
    markup: expect.stringContaining('<strong>out</strong>,<br>\nsee <a href="https://example.com/a_b">notes</a>'),
  });
});

test('a table is aligned by the width of its characters', () => {
  const part = first('| Name | n |\n|---|--:|\n| 日本語 | 1 |\n| b | 200 |', 'telegram');
  expect(marked(part, 'pre')).toEqual(['Name   |   n\n-------|----\n日本語 |   1\nb      | 200']);
});

test("a table in an email's plain alternative is aligned with its links written out", () => {
  const { text } = first('| a | n |\n|---|---|\n| [b](https://e.co) | 1 |', 'email');
  expect(text.split('\n').map((line) => line.indexOf('|'))).toEqual([17, 17, 17]);
});

test.each(PLATFORMS)('on %s HTML, tags and unsafe links stay text', (platform) => {
  const part = first('<b>x</b> <@U1> <@1> ~5 to 9~ [a](javascript:b) [c](tg://d)', platform);
  expect(part.shown).toEqual({ text: '<b>x</b> <@U1> <@1> ~5 to 9~ a (javascript:b) c (tg://d)', spans: [] });
});

test('the marks in a bare address are part of it', () => {
  const text = 'See https://example.com/__init__.py.';
  expect(PLATFORMS.map((platform) => first(text, platform).text)).toEqual(PLATFORMS.map(() => text));
  expect(marked(first('we have www.example.com, HTTP://example.com/a, ww and http', 'telegram'), 'link')).toEqual([
    'www.example.com',
    'HTTP://example.com/a',
  ]);
});

test('typographic quotes, dashes and dots after a bare address are not part of it', () => {
  const text =
    '“https://a.example/1” ‘https://a.example/2’ «https://a.example/3» https://a.example/4—or https://a.example/5… https://a.example/6：';
  expect(marked(first(text, 'telegram'), 'link')).toEqual([1, 2, 3, 4, 5, 6].map((n) => `https://a.example/${n}`));
  for (const whole of ['https://a.example/1914–1918', 'https://a.example/l’eau'])
    expect(marked(first(whole, 'telegram'), 'link')).toEqual([whole]);
});

test('a bare address with letters outside ASCII is still a link on Discord, and as written on WhatsApp', () => {
  expect(first('See https://example.com/über', 'discord').text).toBe('See https://example.com/%C3%BCber');
  expect(first('See https://example.com/über', 'whatsapp').text).toBe('See https://example.com/über');
});

test('only tags that were asked for, and are neither code nor escaped, mention anyone', () => {
  const slack = first('<@U1> <#C2|news> <!here> `<@U3>` \\<@U4>', 'slack', { mentions: true });
  expect(marked(slack, 'mention')).toEqual(['@U1', '#C2', '@here']);
  expect(slack.markup[0].elements[0].elements.filter(({ type }) => type !== 'text')).toEqual([
    { type: 'user', user_id: 'U1' },
    { type: 'channel', channel_id: 'C2' },
    { type: 'broadcast', range: 'here' },
  ]);
  const discord = first('<@1> <@&2> `<@3>` \\@everyone', 'discord', { mentions: true });
  expect(marked(discord, 'mention')).toEqual(['<@1>', '<@&2>']);
  expect(discord.markup).toEqual({ parse: [], users: ['1'], roles: ['2'] });
});

test('a long post splits between blocks, and a heading stays with what follows it', () => {
  const paragraph = 'word '.repeat(300).trim();
  const parts = partsOf(`${paragraph}\n\n# Title\n\n${paragraph}`, 'discord');
  expect(parts.map(({ text }) => text)).toEqual([paragraph, `# Title\n\n${paragraph}`]);
});

test('an oversized block is cut at a line, with its fence and its quote reopened', () => {
  const parts = partsOf(`> \`\`\`js\n${'> call();\n'.repeat(300)}> \`\`\``, 'discord');
  expect(parts).toHaveLength(2);
  for (const { text } of parts) expect(text).toMatch(/^> ```js\n(?:> call\(\);\n)+> ```$/);
});

test('Telegram gets no more entities in a message than it keeps', () => {
  expect(partsOf('**a** b '.repeat(120), 'telegram').map(({ markup }) => markup.length)).toEqual([100, 20]);
});

test.each(PLATFORMS)('on %s an address longer than a message is still there to read', (platform) => {
  const parts = partsOf(`[label](https://example.com/${'x'.repeat(5000)})`, platform);
  expect(
    JSON.stringify(parts.map(({ shown }) => shown))
      .match(/x{5,}/g)
      .join('').length,
  ).toBeGreaterThan(4990);
});

test.each([
  ['[https://example.com](https://example.net)', ['link-label']],
  ['[Sign in at **example**.com](https://example.com.example.net)', ['link-label']],
  ['[example.com](https://еxample.com)', ['link-label', 'link-host']],
  ['[ops@example.com](https://example.net)', ['link-label']],
  ['[here](https://example.com@example.net)', ['link-host']],
  ['https://аррӏе.com', ['link-host']],
  ['[example.com](https://www.example.com/a) [Example.com/b](https://docs.example.com/b)', []],
  ['[Node.js 2.0](https://example.org) [report.pdf](https://example.org) [сайт](https://пример.рф)', []],
  ['a&#x202e;b', ['direction', 'telegram-deletes']],
])('%s is warned of as %j', (text, expected) => {
  expect(codes(text)).toEqual(expected);
});

test("WhatsApp is warned of only where the text's own characters will be read as marks", () => {
  expect(codes('\\*not bold\\*', 'whatsapp')).toContain('whatsapp-markup');
  expect(codes('**bold** snake_case_name 2 * 3 `*a*`', 'whatsapp')).toEqual(['whatsapp-window']);
  expect(first('un**believ**able', 'whatsapp')).toMatchObject({ text: 'unbelievable', shown: { spans: [] } });
});

test.each([
  ['quotes', `${'>'.repeat(5000)} a`, 'nested'],
  ['lists', `${'- '.repeat(5000)}a`, 'nested'],
  ['indents', Array.from({ length: 200 }, (_, depth) => `${'  '.repeat(depth)}- a`).join('\n'), 'nested'],
  ['emphasis', `${'*'.repeat(500)}a${'*'.repeat(500)}`, 'nested'],
  ['emphasis thousands deep', `${'*'.repeat(5000)}a${'*'.repeat(5000)}`, 'too many marks'],
  ['marks in many paragraphs', `${'*a* '.repeat(500)}\n\n`.repeat(9), 'too many marks'],
  ['paragraphs', 'a\n\n'.repeat(5000), 'blocks'],
  ['lazy lines', `> a\n${'a\n'.repeat(9000)}`, 'lines'],
  ['cells', `${'a|'.repeat(5000)}\n${'-|'.repeat(5000)}`, 'cells'],
  ['references', `[a]: https://example.com/${'x'.repeat(9000)}\n\n${'[a] '.repeat(100)}`, 'long addresses'],
  ['nothing but marks', '#\n\n>', 'no text'],
])('Markdown made of %s is refused', (_, text, cause) => {
  expect(() => partsOf(text, 'telegram')).toThrow(cause);
});

test.each([
  ['brackets', `${'['.repeat(400)}${'w '.repeat(20_000)}${']'.repeat(400)}`],
  ['punctuation after an address', `http://a.b/${'.'.repeat(9000)}a`],
  ['marks that never close', '*a_ '.repeat(5000).trim()],
])('Markdown made of %s keeps every character', (_, text) => {
  expect(first(text, 'email').shown.text).toBe(text);
});

test('the deepest nesting that is allowed keeps its text, and one level more is refused', () => {
  for (const mark of ['- ', '> ']) {
    expect(first(`${mark.repeat(20)}word`, 'email').text).toContain('word');
    expect(() => first(`${mark.repeat(21)}word`, 'email')).toThrow('nested');
  }
});

test.each(PLATFORMS)('on %s the asterisks of sums and paths are kept', (platform) => {
  const kept = [
    '2*3*4',
    '2*x + 3*y',
    '(a+b)*c*(d)',
    'x**2 + y**2',
    '2**n or 3**n',
    '2**n**m',
    'a/**/*.ts b/**/*.js',
    '__init__.py',
  ];
  for (const text of kept) expect(first(text, platform).shown).toEqual({ text, spans: [] });
  expect(marked(first('*so 2*3 is 6*', platform), 'italic')).toEqual(['so 2*3 is 6']);
});

test("the ending of a number can be bold, and a list nests from where its parent's text starts, as in CommonMark", () => {
  expect(marked(first('the 10**th** and 21**st**, 2**n', 'telegram'), 'bold')).toEqual(['th', 'st']);
  const listsIn = (indent) => parseMarkdown(`1. one\n${' '.repeat(indent)}- two`).children.length;
  expect([listsIn(2), listsIn(3)]).toEqual([2, 1]);
});

test.each(PLATFORMS.filter((platform) => platform !== 'whatsapp'))(
  'on %s a style may start or end with punctuation in Chinese, Japanese and Korean',
  (platform) => {
    const part = first('**重要：**请注意。这是**「新功能」**的说明，**한국어(예)**는 ~~删除。~~了', platform);
    expect(part.shown.text).toBe('重要：请注意。这是「新功能」的说明，한국어(예)는 删除。了');
    expect(marked(part, 'bold')).toEqual(['重要：', '「新功能」', '한국어(예)']);
    expect(marked(part, 'strike')).toEqual(['删除。']);
  },
);

test.each(PLATFORMS)('on %s footnotes stay as they were written', (platform) => {
  const text = 'Fast[^1] and safe[^b].\n\n[^1]: Benchmark\n[^b]: https://example.com/audit';
  expect(first(text, platform).shown.text).toBe(text);
});

test('a pipe in code stays in its cell, where the row would otherwise have too many', () => {
  const { markup } = first('| a | b |\n|---|---|\n| `x | y` | **c** |\n| ` | ` |', 'email');
  expect(markup).toMatch(/>x \| y<\/code><\/td><td[^>]*><strong>c</);
  expect(markup).toMatch(/>`<\/td><td[^>]*>`</);
});

test('a style whose loss changes the reading is warned of', () => {
  for (const text of ['~~10~~8', 'x**y**z']) {
    expect(codes(text, 'whatsapp')).toContain('style-dropped');
    expect(codes(text, 'discord')).toEqual([]);
  }
  expect(codes('~~10~~ 8, **a*b**', 'whatsapp')).not.toContain('style-dropped');
});

test.each(PLATFORMS)(
  'on %s a label that names another site is warned of, even with the address written out',
  (platform) => {
    for (const label of ['example.com', 'https://example.com'])
      expect(codes(`[${label}](https://example.net)`, platform)).toContain('link-label');
  },
);

test('cells beyond the header and definitions that nothing uses are still there to read', () => {
  expect(first('> | a |\n> |---|\n> | b | *c* \\| d |', 'email').markup).toContain('<em>c</em> | d</td>');
  expect(first('[a]\n\n[a]: https://a.example\n[b]: https://b.example', 'email').text).toBe(
    'a (https://a.example)\n\n[b]: https://b.example',
  );
});

test('long code, lists and tables are not mistaken for slow Markdown', () => {
  const row = '**Name** and [a link](https://example.com/a/long/enough/path)';
  const long = [`\`\`\`\n${'a[*i] |= b[*j];\n'.repeat(2500)}\`\`\``, `1. ${row}\n`.repeat(150)];
  for (const text of [...long, `| a |\n|---|\n${`| ${row} |\n`.repeat(150)}`])
    expect(partsOf(text, 'email')).toHaveLength(1);
});

test('a plain draft that looks like Markdown is marked, with no warning and no change', async () => {
  const rendered = (text) => renderSource({ text }, 'telegram');
  expect(await rendered(NEWS)).toEqual({ looksLikeMarkdown: true });
  expect(await rendered('#1 in sales: 2 * 3 ** 4\n- milk\n> so they say')).toEqual({});
});

test('struck-out words keep their marks wherever the text has no styles', () => {
  const price = 'Now ~~**$10** each~~ $8, [~~old~~ new](https://example.com/a)';
  for (const platform of ['email', 'slack'])
    expect(first(price, platform).text).toBe('Now ~~$10 each~~ $8, ~~old~~ new (https://example.com/a)');
  const table = '| Price | Plan |\n|-|-|\n| ~~$10~~ $8 | Pro |';
  expect(first(table, 'telegram').text).toBe('Price      | Plan\n-----------|-----\n~~$10~~ $8 | Pro');
});
