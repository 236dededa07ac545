import fc from 'fast-check';
import { expect, test } from 'vitest';
import { convert, serviceOf } from '../../surfaces/intake/convert.ts';
import { Fields } from '../../surfaces/intake/payload.ts';
import { render } from '../markdown/rendering.ts';

function draftOf(payload) {
  const body = { payload: new Fields(payload), files: [] };
  const { fields, dropped, notes } = convert(body, serviceOf(body));
  return { ...fields, dropped, notes };
}

const shownOf = ({ body, format }) =>
  format ? render({ text: body }, 'email').parts[0].shown : { text: body, spans: [] };

test.each([
  ['*bold* _it_ ~old~ `a*b*`', '**bold** *it* ~~old~~ `a*b*`'],
  ['*see <https://a.example/x_y_?q=1&amp;r=2|the run>*', '**see [the run](https://a.example/x_y_?q=1\\&r=2)**'],
  ['_https://a.example/x_y_', '*<https://a.example/x_y>*'],
  [
    'at https://a.example/id_ and (https://a.example/b_(c)).',
    'at <https://a.example/id_> and (<https://a.example/b_(c)>).',
  ],
  ['&gt; said\nreply', '> said\n\nreply'],
  ['log:```a &lt; b\n  *c*```done', 'log:\n\n```\na < b\n  *c*\n```\n\ndone'],
  [':tada: at 10:100:20 :our_own:', '🎉 at 10:100:20 :our_own:'],
  ['<!date^1392734382^{date}|18 Feb> <mailto:a@example.com|write>', '18 Feb [write](mailto:a@example.com)'],
])("Slack's %j is the Markdown %j", (text, body) => {
  expect(draftOf({ text })).toMatchObject({ body, format: 'markdown', dropped: [] });
});

test.each([
  ['**bold** *it* ~~old~~ \\*plain\\*', '**bold** *it* ~~old~~ \\*plain\\*'],
  ['**bold *both***', '**bold _both_**'],
  ['# Title\n- one\n-# small', '**Title**\n• one\nsmall'],
  [
    '[[main] 2 commits](<https://a.example/c>) <t:0:R>',
    '[\\[main\\] 2 commits](https://a.example/c) 1970-01-01 00:00:00 UTC',
  ],
  ['```js\nlet a\n```\n>>> b\nc', '```js\nlet a\n```\n\n> b\n> c'],
])("Discord's %j is the Markdown %j", (content, body) => {
  expect(draftOf({ content })).toMatchObject({ body, format: 'markdown', dropped: [] });
});

test.each([
  { text: '# 1\n2. b\n- c\n---\n[a](b) <b>x</b> &copy; 2*3*4 snake_case_name **x** a\\_b\n| a | b |\n|---|---|' },
  { text: '*not bold* `nor code`', mrkdwn: false },
  { content: 'title\n===\n&copy; snake_case_name ~a~ 2 * 3 * 4\n[1]: b' },
])('what is only text to its service stays text: %j', (payload) => {
  expect(shownOf(draftOf(payload))).toEqual({ text: payload.text ?? payload.content, spans: [] });
});

test('no word is lost, whatever marks surround it', () => {
  const marks = [
    '*',
    '**',
    '_',
    '__',
    '~',
    '~~',
    '`',
    '```',
    '\n',
    ' ',
    '> ',
    '<',
    '>',
    '[',
    ']',
    '|',
    '.',
    '\\',
    '\ufffc',
  ];
  const pieces = fc.array(fc.constantFrom(...marks, 'é', 'é', 'é'), { maxLength: 24 });
  const count = (text) => text.split('é').length;
  fc.assert(
    fc.property(pieces, fc.constantFrom('text', 'content'), (some, field) => {
      const text = `é ${some.join('')}`;
      expect(count(shownOf(draftOf({ [field]: text })).text)).toBe(count(text));
    }),
    { seed: 1, numRuns: 400 },
  );
});

test('a log with more escapes than a Markdown draft has room for goes as plain text, with its links', () => {
  const log = '[INFO] job_a done\n'.repeat(3500);
  expect(draftOf({ text: `${log}<https://a.example|run>` })).toEqual({
    body: `${log}run (https://a.example)`,
    dropped: ['its formatting'],
    notes: [],
  });
});

test('blocks and attachments keep every word and address, and what cannot be carried is named', () => {
  const plain = (text) => ({ type: 'plain_text', text });
  const rich = [
    { type: 'text', text: 'careful ', style: { bold: true } },
    { type: 'user', user_id: 'U2' },
  ];
  const { body, dropped, notes } = draftOf({
    ...{ text: 'Deploy', channel: '#other', username: 'CI', icon_emoji: ':ship:', priority: 3 },
    blocks: [
      { type: 'header', text: plain('Deploy *1*') },
      { type: 'section', text: { type: 'mrkdwn', text: '<!here> *done*' }, fields: [plain('eu')] },
      { type: 'image', image_url: 'https://a.example/c.png', alt_text: 'chart' },
      {
        type: 'actions',
        elements: [
          { type: 'button', text: plain('Open'), url: 'https://a.example/o' },
          { type: 'button', text: plain('Roll back') },
        ],
      },
      { type: 'rich_text', elements: [{ type: 'rich_text_list', style: 'bullet', elements: [{ elements: rich }] }] },
      { type: 'table', rows: [[{ type: 'raw_text', text: 'a' }], [{ type: 'raw_text', text: 'b' }]] },
      { type: 'video', title: plain('Demo'), video_url: 'https://a.example/v' },
    ],
    attachments: [
      {
        title: 'Run 7',
        title_link: 'https://a.example/7',
        fields: [{ title: 'Took', value: 42 }],
        footer: 'ci',
        ts: 60,
      },
      { fallback: 'only this', text: null },
    ],
  });
  expect(body.split('\n\n')).toEqual([
    ...[
      '**Deploy \\*1\\***',
      '@here **done**',
      'eu',
      '[chart](https://a.example/c.png)',
      '[Open](https://a.example/o)',
    ],
    ...['• **careful** @U2', '| a |\n| - |\n| b |', 'Demo', '<https://a.example/v>'],
    ...['**[Run 7](https://a.example/7)**', '**Took**: 42', 'ci · 1970-01-01 00:01:00 UTC', 'only this'],
  ]);
  expect(dropped.join()).toMatch(
    /"priority".*"#other".*"@here".*"Open", which is now a link.*"Roll back".*"@U2".*"video"/,
  );
  expect(notes).toEqual(['The sender calls itself "CI".', 'Its icons and colours are not shown.']);
});

test('embeds, components and polls keep every word and address', () => {
  const { body, dropped } = draftOf({
    content: '<@&12> ||secret||',
    embeds: [
      {
        ...{ author: { name: 'ci', url: 'https://a.example/ci' }, title: 'Run', url: 'https://a.example/7' },
        ...{ description: 'it **passed**', fields: [{ name: 'Took', value: '`4s`' }], footer: { text: 'eu' } },
        ...{ image: { url: 'https://a.example/c.png' }, timestamp: '2027-01-02T10:00:00+01:00' },
      },
    ],
    components: [
      {
        type: 17,
        components: [
          { type: 10, content: 'more' },
          { type: 2, label: 'Retry', custom_id: 'r' },
        ],
      },
    ],
    poll: { question: { text: 'Ship?' }, answers: [{ poll_media: { text: 'Yes' } }] },
  });
  expect(body.split('\n\n')).toEqual([
    ...[
      '@12 secret',
      '[ci](https://a.example/ci)',
      '**[Run](https://a.example/7)**',
      'it **passed**',
      '**Took**: `4s`',
    ],
    ...['<https://a.example/c.png>', 'eu · 2027-01-02 09:00:00 UTC', 'more', '**Ship?**', '• Yes'],
  ]);
  expect(dropped.join()).toMatch(/"@12".*spoiler.*"Retry".*poll/);
});
