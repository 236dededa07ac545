import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reviewerWith } from './reviewer-setup.ts';

/** A reviewer whose `call` has the model make those tool calls, and gives what the model got back. */
async function reviewer() {
  let toolCalls = [];
  const setup = await reviewerWith(({ toolResults }) => (toolResults.length > 0 ? 'PASS' : { toolCalls }));
  const call = async (name, ...inputs) => {
    toolCalls = inputs.map((input) => ({ name, input }));
    expect((await setup.review()).verdict).toBe('pass');
    return setup.model.requests.at(-1).toolResults;
  };
  return { ...setup, call, link: (path, target) => symlinkSync(target, join(setup.folder, path)) };
}

const SECRET_FILES = [
  '../writer/notes.md',
  '../brand-editor-2/notes.md',
  '.env',
  '.git/config',
  'notes/.key',
  'mcp.yaml',
  'notes/MCP.Yaml',
  'mcp.yaml.bak',
];
const LINKS = {
  'out.md': '../writer/notes.md',
  'twin.md': '../brand-editor-2/notes.md',
  'env.md': '.env',
  'tools.md': 'mcp.yaml',
  out: '../writer',
  git: '.git',
};

async function reviewerAmongSecrets() {
  const setup = await reviewer();
  for (const path of SECRET_FILES) setup.write(path, 'hush-hush');
  for (const [path, target] of Object.entries(LINKS)) setup.link(path, target);
  setup.write('notes/tone.md', 'Be calm.');
  setup.link('tone.md', 'notes/tone.md');
  setup.link('notes/loop', '..');
  execFileSync('mkfifo', [join(setup.folder, 'pipe')]);
  return setup;
}

test('nothing outside the folder, and no dotfile or mcp.yaml in it, can be read', async () => {
  const { call, folder } = await reviewerAmongSecrets();
  const absolute = join(folder, '../writer/notes.md');
  const paths = [...SECRET_FILES, ...Object.keys(LINKS), absolute, 'notes/../.env', 'out/notes.md', 'git/config'];
  const results = await call('read_file', ...paths.map((path) => ({ path })));
  expect(results).toEqual(paths.map(() => expect.stringMatching(/off limits$/)));
});

test('listing and searching see only what can be read', async () => {
  const { call } = await reviewerAmongSecrets();
  const nothing = 'No readable files there.';
  expect(await call('list_files', {}, { path: 'notes/tone.md' }, { path: '..' }, { path: 'out' })).toEqual([
    'SOUL.md\ntone.md\ntruth-pack.md\nnotes/tone.md',
    'notes/tone.md',
    nothing,
    nothing,
  ]);
  expect(await call('search_files', { query: 'hush' }, { query: 'hush', path: 'git' })).toEqual(['No match.', nothing]);
});

test('what is not a text file is refused with the cause, and no full path', async () => {
  const { call, write } = await reviewerAmongSecrets();
  write('big.md', 'a'.repeat(1024 * 1024 + 1));
  write('logo.png', Buffer.from([137, 80, 0]));
  const paths = ['pipe', 'notes', 'big.md', 'logo.png', 'gone.md', 'a\0b', './tone.md'];
  expect(await call('read_file', ...paths.map((path) => ({ path })))).toEqual([
    'pipe is not a regular file',
    'notes is not a regular file',
    'big.md is larger than 1 MiB',
    'logo.png is not UTF-8 text',
    'gone.md does not exist',
    'a\0b cannot be read (ERR_INVALID_ARG_VALUE)',
    'Be calm.',
  ]);
  expect((await call('search_files', { query: 'zebra' }))[0]).toContain('Not searched: big.md');
});

test('a search is literal and ignores letter case', async () => {
  const { call, write } = await reviewer();
  write('prices.md', '\ufeffPlans\r\nPro costs $5 (a+)+\r\n');
  expect(await call('search_files', { query: 'iso 27001' }, { query: '$5 (a+)+' }, { query: '.*' })).toEqual([
    'truth-pack.md:2: We are ISO 27001 certified.',
    'prices.md:2: Pro costs $5 (a+)+',
    'No match.',
  ]);
});

test('an answer that leaves something out says so', async () => {
  const { call, write } = await reviewer();
  write('long.md', `${'many\n'.repeat(4800)}the end`);
  const [first, second] = await call('read_file', { path: 'long.md' }, { path: 'long.md', offset: 24_000 });
  expect(first).toMatch(/offset 24000\.\]$/);
  expect(second).toBe('the end');
  expect((await call('search_files', { query: 'many' }))[0]).toMatch(/long\.md:40: many\n\[Stopped early/);
  for (let number = 0; number < 1100; number++) write(`pile/${number}`, '');
  expect((await call('list_files', {}))[0]).toContain('Stopped early');
});

test('a turn has 24 tool calls', async () => {
  const { call } = await reviewer();
  const results = await call('read_file', ...Array(30).fill({ path: 'truth-pack.md' }));
  expect(results.filter((result) => result.includes('ISO 27001'))).toHaveLength(24);
});
