import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { png } from '../support/sample-files.ts';
import { bot } from '../support/world.ts';
import { connectMcp, idIn, startAgentWorld } from './connect.ts';

const MAIL = { platform: 'email', target: 'a@example.com', subject: 'Sales', body: '**Up**' };

async function startWithFolder() {
  const account = { from: 'news@example.com', url: 'smtp://127.0.0.1:9' };
  const world = await startAgentWorld({ roles: ['api'], settings: bot('email.accounts.0', 'mail', 'writer', account) });
  const folder = join(world.stateDir, 'out');
  mkdirSync(folder);
  writeFileSync(join(folder, 'chart.png'), png());
  return { world, folder, chart: join(folder, 'chart.png') };
}

test('the tools attach contents anywhere, and a path only under --files', async () => {
  const { world, folder, chart } = await startWithFolder();
  const outside = `${folder}-private.txt`;
  writeFileSync(outside, 'private');
  symlinkSync(outside, join(folder, 'link.txt'));
  symlinkSync(world.stateDir, join(folder, 'up'));
  symlinkSync(chart, join(folder, 'alias.png'));
  execFileSync('mkfifo', [join(folder, 'pipe')]);
  const [stdio, http] = await Promise.all([
    connectMcp('v2', { args: ['mcp', '--files', folder], env: world.access }),
    connectMcp('v2', { url: `${world.url}/mcp`, headers: { authorization: `Bearer ${world.connection.key}` } }),
  ]);
  const send = async (client, ...attachments) => (await client.say('send_message', { ...MAIL, attachments })).text;

  for (const path of [outside, '../out-private.txt', 'link.txt', 'up/out-private.txt', 'pipe', '.', 'none', 'a\0'])
    expect(await send(stdio, { path })).toContain(`is not a readable file under ${folder}.`);
  expect(await send(http, { path: chart })).toContain('No path is read here');
  expect(await send(stdio, { path: `${world.url}/healthz` })).toContain('fetches no address');
  expect(await send(http, { base64: 'not base64!' })).toContain('not base64');
  expect(await send(http, { text: 'a', base64: 'aGk=' })).toContain('exactly one');
  expect(await world.items()).toEqual([]);

  const fromPaths = await send(stdio, { path: chart, alt: 'Sales', id: '', text: null }, { path: 'alias.png' });
  expect((await world.item({ id: idIn(fromPaths) })).attachments).toMatchObject([
    { name: 'chart.png', type: 'image/png', alt: 'Sales' },
    { name: 'alias.png' },
  ]);
  const id = idIn(await send(http, { text: 'a,b\n', name: 'q3.csv' }, { base64: png(9).toString('base64') }));
  expect((await world.item({ id })).attachments).toMatchObject([{ name: 'q3.csv' }, { name: 'file.png', width: 9 }]);

  async function revised(revision, fields) {
    await world.person.decide({ id, revision, decision: 'request-change', reason: 'again' });
    expect((await http.say('revise_message', { id, revision, ...fields })).isError).toBe(false);
    return world.item({ id });
  }
  const [, kept] = /"q3.csv" \(id (\w+)\)/.exec((await http.say('held_drafts', { action: 'show', id })).text);
  expect(await revised(1, { attachments: [{ id: kept }], cc: ['b@example.com'] })).toMatchObject({
    attachments: [{ name: 'q3.csv' }],
    cc: ['b@example.com'],
  });
  expect(await revised(2, { format: 'markdown' })).toMatchObject({ format: 'markdown', attachments: [{ id: kept }] });
  expect((await revised(3, { attachments: [] })).attachments).toBeUndefined();
});

test('`ethos send` has a flag for each field, and queues nothing if a file cannot be read', async () => {
  const { world, folder, chart } = await startWithFolder();
  writeFileSync(join(folder, 'q3.csv'), 'a,b\n');
  const send = async (...flags) =>
    (await world.ethos(['send', 'email:a@example.com', '**Up**', '--json', ...flags], { env: world.access })).json;
  const [{ item }, missing, stray, unclear] = await Promise.all([
    send(
      ...['--attach', join(folder, 'q3.csv'), '--attach', chart, '--alt', '', '--alt', 'Sales', '--format', 'markdown'],
      ...['--cc', 'b@example.com,c@example.com', '--bcc', 'd@example.com', '--in-reply-to', '<1@example.com>'],
      ...['--subject', 'Sales', '--context', 'How are sales?', '--link-preview', '--mentions'],
    ),
    send('--attach', join(folder, 'none')),
    send('--alt', 'Sales'),
    send('--attach', join(folder, 'q3.csv'), '--attach', chart, '--alt', 'Sales'),
  ]);
  expect(item.attachments.map(({ name, alt }) => [name, alt])).toEqual([
    ['q3.csv', undefined],
    ['chart.png', 'Sales'],
  ]);
  expect(await world.waiting()).toMatchObject({
    ...{ format: 'markdown', cc: ['b@example.com', 'c@example.com'], bcc: ['d@example.com'] },
    ...{ inReplyTo: '<1@example.com>', context: 'How are sales?', linkPreview: true, mentions: true },
  });
  expect([missing.error.message, stray.error.message, unclear.error?.message]).toEqual([
    expect.stringContaining('cannot read'),
    expect.stringContaining('needs an --attach'),
    expect.stringContaining('one --alt for each --attach'),
  ]);
  expect(await world.items()).toHaveLength(1);
});
