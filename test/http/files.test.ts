import { once } from 'node:events';
import { request } from 'node:http';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { MIB } from '../../shared/file-size.ts';
import { HOUR, LIMITS } from '../../shared/limits.ts';
import { createClient } from '../../surfaces/client/index.ts';
import { holdTimers } from '../support/held-timers.ts';
import { pdf, png } from '../support/sample-files.ts';
import { eventually, startWorld } from '../support/world.ts';
import { signIn } from './session-client.ts';

async function serving(options) {
  const world = await startWorld({ roles: ['api'], ...options });
  const key = await world.key('agent', 'writer');
  return { world, client: createClient({ url: world.url, key }), headers: { authorization: `Bearer ${key}` } };
}

test('the client sends bytes or a stream up to the limit, and reads them back', async () => {
  const { client } = await serving();
  const content = pdf(LIMITS.fileBytes);
  const { file } = await client.upload({ name: 'Q3 & Q4 été.pdf', content });
  const download = await client.download({ id: file.id });
  expect(download.file).toEqual({ ...file, name: 'Q3 & Q4 été.pdf', bytes: LIMITS.fileBytes });
  expect(content.equals(await buffer(download.content))).toBe(true);

  const tooLarge = Readable.from([content, pdf(MIB)]);
  await expect(client.upload({ name: 'a.pdf', content: tooLarge })).rejects.toMatchObject({ code: 'TOO_LARGE' });
  await expect(client.download({ id: 'file_none' })).rejects.toMatchObject({ code: 'NOT_FOUND' });
  async function* unreadable() {
    yield pdf();
    throw new Error('the disk failed');
  }
  await expect(client.upload({ name: 'a.pdf', content: unreadable() })).rejects.toThrow('the disk failed');
});

test('a download of altered bytes never completes', async () => {
  const { world, client } = await serving();
  async function altered(content) {
    const { file } = await client.upload({ name: 'a.pdf', content });
    await world.store.read((redis) => redis.lset(world.store.key(`file-pieces:${file.id}`), -1, pdf(300, 1)));
    return buffer((await client.download({ id: file.id })).content);
  }
  await expect(altered(pdf(300))).rejects.toThrow('do not match its SHA-256');
  await expect(altered(pdf(MIB))).rejects.toThrow();
});

test('the pane can show an image with its cookie, and nothing is served as a page or a script', async () => {
  const { world, headers } = await serving();
  const { cookie } = await signIn(world, { key: await world.key('approver') });
  async function served(name, body, type) {
    const address = `${world.url}/api/v1/files`;
    const options = { method: 'POST', headers: { ...headers, 'content-type': type }, body };
    const { file } = await (await fetch(`${address}?${new URLSearchParams({ name })}`, options)).json();
    const reply = await fetch(`${address}/${file.id}`, { headers: { cookie } });
    expect(Buffer.from(await reply.arrayBuffer())).toEqual(Buffer.from(body));
    expect(reply.headers.get('x-content-type-options')).toBe('nosniff');
    expect(reply.headers.get('content-security-policy')).toContain('sandbox');
    return `${reply.headers.get('content-type')} ${reply.headers.get('content-disposition').split(';')[0]}`;
  }
  const svg = '<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>';
  expect(await served('a.png', png(), 'text/html')).toBe('image/png inline');
  expect(await served('a.svg', svg, 'image/svg+xml')).toBe('text/plain attachment');
  expect(await served('b.svg', `<?xml version="1.0"?>${svg}`, 'image/png')).toBe('application/octet-stream attachment');
  expect(await served('a.html', '<!doctype html><script>1</script>', 'text/html')).toBe('text/plain attachment');
  expect(await served('"\r\nSet-Cookie: é;.js', '{', 'application/json')).toBe('text/plain attachment');
  expect(await served('a.pdf', pdf(), 'application/x-www-form-urlencoded')).toBe('application/pdf attachment');
});

test('an upload that is cut, stalls or loses its key keeps nothing, and a full store says so', async () => {
  const { world, client, headers } = await serving({
    settings: { 'limits.fileStoreMiB': 1 },
    windows: { uploadSilenceMs: HOUR },
  });
  const deadlines = holdTimers(HOUR);
  const used = async () =>
    Number(await world.store.read((redis) => redis.hget(world.store.key('file-sizes'), 'total')));
  async function startUpload() {
    const upload = request(`${world.url}/api/v1/files?name=a.pdf`, { method: 'POST', headers }).on('error', () => {});
    upload.write(pdf(MIB / 2));
    await eventually(async () => expect(await used()).toBeGreaterThan(0));
    return upload;
  }
  const nothingIsKept = () => eventually(async () => expect(await used()).toBe(0));

  (await startUpload()).destroy();
  await nothingIsKept();
  await startUpload();
  await eventually(async () => {
    deadlines.runOut();
    expect(await used()).toBe(0);
  });
  await expect(client.upload({ name: 'a.pdf', content: pdf(8 * MIB) })).rejects.toMatchObject({
    code: 'FILE_STORE_FULL',
  });

  const revoked = await startUpload();
  await world.person.revokeKey({ name: 'agent-1' });
  expect((await once(revoked.end(), 'response'))[0].statusCode).toBe(401);
  await nothingIsKept();
  expect(world.logs.join('')).not.toContain('request failed');
});
