import { request } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MINUTE } from '../../shared/limits.ts';
import { png } from '../support/sample-files.ts';
import { CHAT, SLACK_CHANNEL, startWorld, UNGATED } from '../support/world.ts';

const TO = `telegram:${CHAT}`;

async function startWithIntake(options) {
  const world = await startWorld({ roles: ['api', 'publisher'], ...options });
  const { path } = await world.person.createIntake({ name: 'alerts', personality: 'writer', to: TO });
  async function post(body, suffix = '', type = undefined) {
    const isJson = body.constructor === Object;
    const headers = isJson || type ? { 'content-type': type ?? 'application/json' } : {};
    const answer = await fetch(world.url + path + suffix, {
      method: 'POST',
      headers,
      body: isJson ? JSON.stringify(body) : body,
    });
    return { status: answer.status, text: await answer.text(), id: answer.headers.get('x-outbox-item') };
  }
  return { world, path, post };
}

test("each form of payload becomes a draft, and is answered as its service's senders expect", async () => {
  const { world, post } = await startWithIntake();
  const first = await post({ text: '*Disk* is full', channel: '#other' });
  expect(first).toMatchObject({ status: 200, text: 'ok' });
  const item = await world.item(first);
  expect(item).toMatchObject({
    ...{ state: 'awaiting_approval', chatId: CHAT, note: 'Came to the intake address alerts.' },
    warnings: [{ code: 'not-carried', message: 'Not carried over: its choice of the channel "#other".' }],
  });
  expect(world.telegram.posts).toEqual([]);
  await world.person.edit({ id: item.id, body: 'Disk is fill' });
  const edited = (await world.person.edit({ id: item.id, revision: 2, body: '**Disk** is full' })).item;
  expect(edited.warnings).toEqual(item.warnings);
  await world.until(await world.approve(edited), 'sent');
  expect(world.telegram.posts).toMatchObject([{ text: 'Disk is full' }]);

  const form = new FormData();
  form.set('payload_json', JSON.stringify({ content: 'chart', attachments: [{ id: 0, description: 'Sales' }] }));
  form.set('files[0]', new Blob([png()]), 'chart.png');
  const answers = [
    await post(new URLSearchParams({ payload: '{"text":"a+b é"}' })),
    await post('{"text":"curl"}', '', 'application/x-www-form-urlencoded'),
    await post({ text: 'compatible' }, '/slack'),
    await post({ content: 'discord' }),
    await post(new URLSearchParams({ content: 'field' })),
    await post(form, '?wait=true'),
  ];
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200, 204, 204, 200]);
  const shown = await Promise.all(answers.map(({ id }) => world.person.show({ id })));
  expect(shown.map(({ revision }) => revision.text)).toEqual([
    'a+b é',
    'curl',
    'compatible',
    'discord',
    'field',
    'chart',
  ]);
  expect(JSON.parse(answers[5].text)).toMatchObject({ id: expect.stringMatching(/^\d+$/), content: 'chart' });
  expect(shown[5].item.attachments).toMatchObject([{ name: 'chart.png', type: 'image/png', alt: 'Sales' }]);
});

test('a retry is one post even with no gate, and the same alert later is another', async () => {
  const { world, post } = await startWithIntake({ files: { 'personalities/writer/config.yaml': UNGATED } });
  const [first, racing] = await Promise.all([post({ text: 'down' }), post({ text: 'down' })]);
  await world.until(first, 'sent');
  expect([racing.id, (await post({ text: 'down' })).id]).toEqual([first.id, first.id]);
  world.shift(6 * MINUTE);
  await world.write('personalities/writer/config.yaml', 'outbound_policy.approve_before_send: true\n');
  expect(await world.item(await post({ text: 'down' }))).toMatchObject({ state: 'awaiting_approval' });
});

test('a malformed or oversized payload is refused with its cause, and nothing is stored', async () => {
  const { world, post } = await startWithIntake();
  const nested = JSON.parse(`${'{"components":['.repeat(100)}{}${']}'.repeat(100)}`);
  for (const [body, status, cause, type] of [
    ['{"text":', 400, /^invalid_payload: .*not valid JSON/],
    ['[]', 400, /must be an object/],
    [{ text: ' ' }, 400, /has no text/],
    [{ blocks: [{ type: 'section', text: 'bare' }] }, 400, /blocks\[0\].text must be an object/],
    [{ embeds: 'none' }, 400, /"message":"embeds must be a list.","code":50035/],
    [nested, 400, /nests too deeply/],
    [Buffer.from('{"text":"\xe9"}', 'latin1'), 400, /not valid utf-8/],
    ['--x\r\ncut', 400, /cut short/, 'multipart/form-data; boundary=x'],
    [{ text: 'é'.repeat(40_000) }, 413, /64 KiB/],
    [{ blocks: [{ type: 'table', rows: Array(201).fill([]) }] }, 413, /200 rows/],
    [{ text: 'a'.repeat(300_000) }, 413, /256 KiB/],
  ]) {
    expect(await post(body, '', type)).toMatchObject({ status, text: expect.stringMatching(cause) });
  }
  expect((await world.person.list({ state: 'all' })).items).toEqual([]);
});

test('the secret is checked before the body, opens nothing else, and is kept nowhere', async () => {
  const { world, path, post } = await startWithIntake();
  const secret = path.split('/').at(-1);
  const unsent = request(`${world.url}${path.slice(0, -1)}x`, { method: 'POST', headers: { 'content-length': 100 } });
  unsent.flushHeaders();
  expect((await new Promise((resolve) => unsent.once('response', resolve))).statusCode).toBe(404);
  unsent.destroy();

  const get = (route, key) => fetch(world.url + route, { headers: { authorization: `Bearer ${key}` } });
  expect((await get('/api/v1/approvals', secret)).status).toBe(401);
  const agentKey = await world.key('agent', 'writer');
  expect((await fetch(`${world.url}/intake/${agentKey}`, { method: 'POST', body: '{"text":"a"}' })).status).toBe(404);

  await post({ text: 'fine' });
  await post('broken');
  const kept = [
    world.logs,
    await (await get('/metrics', await world.key('admin'))).text(),
    await world.person.audit({}),
    await world.store.read((redis) => redis.hgetall(world.store.key('intakes'))),
  ];
  expect(JSON.stringify(kept)).toContain('refused a webhook payload');
  expect(JSON.stringify(kept)).not.toContain(secret.slice(-48));
});

test('an address is created, listed, backed up and revoked from the command line', async () => {
  const named = { roles: ['api'], settings: { 'destinations.ops.to': TO } };
  const world = await startWorld(named);
  const create = [
    'intake',
    'create',
    'both',
    '--personality',
    'writer',
    '--to',
    'ops',
    '--to',
    `slack:${SLACK_CHANNEL}`,
  ];
  const { json } = await world.ethos([...create, '--json']);
  expect(json).toEqual({ ok: true, path: expect.stringMatching(/^\/intake\//) });
  const post = async ({ url }) => (await fetch(url + json.path, { method: 'POST', body: '{"text":"hello"}' })).status;
  expect(await post(world)).toBe(200);
  expect((await world.person.list({})).items.map(({ platform }) => platform).sort()).toEqual(['slack', 'telegram']);
  expect((await world.ethos(['intake', 'list'])).stdout).toMatch(/both +writer +ops, slack:/);
  await expect(world.person.createIntake({ name: 'both', personality: 'writer', to: TO })).rejects.toThrow(/already/);
  await expect(world.person.createIntake({ name: 'b', personality: 'other', to: TO })).rejects.toThrow(/not in the/);

  const backup = join(world.stateDir, 'backup.jsonl');
  expect(await world.ethos(['outbox', 'export', backup])).toMatchObject({ code: 0 });
  await world.ethos(['intake', 'revoke', 'both']);
  expect(await post(world)).toBe(404);

  const restored = await startWorld(named);
  expect((await restored.ethos(['outbox', 'import', backup])).stdout).toContain('intake address both');
  expect(await post(restored)).toBe(404);
  await restored.ethos(['outbox', 'import', backup, '--with-access']);
  expect(await post(restored)).toBe(200);
});
