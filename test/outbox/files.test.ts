import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { pruneItems } from '../../queues/archive/prune.ts';
import { DamagedFileError, missingFileProblem, openFile } from '../../queues/files/read.ts';
import { dropUnneededFiles } from '../../queues/files/sweep.ts';
import { MIB } from '../../shared/file-size.ts';
import { DAY, HOUR } from '../../shared/limits.ts';
import { pdf, png } from '../support/sample-files.ts';
import { startWorld } from '../support/world.ts';

async function startWithFiles(settings) {
  const world = await startWorld({ roles: [], settings });
  return {
    world,
    upload: async (name, content) => (await world.agent.upload({ name, content })).file,
    attach: (...files) => world.draft(files[0].name, { attachments: files.map(({ id }) => ({ id })) }),
    reject: ({ id, revision }) => world.person.decide({ id, revision, decision: 'reject' }),
    /** The names of those files that are still there after so much more time. */
    async keptAfter(ms, ...files) {
      world.shift(ms);
      await dropUnneededFiles(world.store);
      const problems = await Promise.all(files.map((file) => missingFileProblem(world.store, [file])));
      return files.filter((_, index) => !problems[index]).map(({ name }) => name);
    },
  };
}

test('a draft names its own files by their bytes, and no other personality can attach or read them', async () => {
  const { world, upload } = await startWithFiles();
  const content = png(40, 30);
  const file = await upload('chart.png', content);
  const sha256 = createHash('sha256').update(content).digest('hex');
  expect(file).toEqual({ id: file.id, name: 'chart.png', type: 'image/png', bytes: content.length, sha256 });
  expect(await upload('chart.png', content)).toEqual(file);
  const item = await world.draft('look', { attachments: [{ id: file.id, alt: 'Sales' }] });
  expect(item.attachments).toEqual([{ ...file, width: 40, height: 30, alt: 'Sales' }]);

  const rival = world.as({ name: 'key:rival', role: 'agent', personalities: ['rival'] });
  const { file: theirs } = await rival.upload({ name: 'chart.png', content });
  const refusals = (id) =>
    Promise.all(
      [world.agent.download({ id }), world.draft('x', { attachments: [{ id }] })].map((request) =>
        request.catch(({ code, message }) => `${code} ${message.replace(id, '')}`),
      ),
    );
  expect(await refusals(theirs.id)).toEqual(await refusals('file_none'));
  expect(await refusals(theirs.id)).toEqual(Array(2).fill(expect.stringContaining('NOT_FOUND')));

  const approver = world.as({ name: 'key:a', role: 'approver', personalities: ['writer'] });
  await expect(approver.upload({ name: 'a', personality: 'rival', content })).rejects.toThrow('not for the');
  await expect(world.person.upload({ name: 'a', content })).rejects.toThrow('whose draft');
  const { file: better } = await approver.upload({ name: 'chart.png', content: png(8, 8) });
  const { item: edited } = await approver.edit({ id: item.id, attachments: [{ id: better.id }] });
  expect(edited.attachments[0].sha256).toBe(better.sha256);
  expect(edited.contentHash).not.toBe(item.contentHash);
});

test('the type comes from the bytes, and the name is made plain and honest', async () => {
  const { upload } = await startWithFiles();
  const program = Buffer.concat([Buffer.from('MZ'), Buffer.alloc(200)]);
  const cases = [
    ['../../etc/chart.PNG', png(), 'chart.PNG', 'image/png'],
    ['C:\\Users\\me\\report.pdf', pdf(), 'report.pdf', 'application/pdf'],
    ['screenshot', png(), 'screenshot.png', 'image/png'],
    ['invoice.pdf', program, 'invoice.pdf.exe', 'application/x-msdownload'],
    ['invoice\u202efdp.exe', program, 'invoicefdp.exe', 'application/x-msdownload'],
    ['photo.png', '<script>alert(1)</script>', 'photo.png.txt', 'text/plain'],
    ['cars.csv', 'BMW,320\nAudi,80\n', 'cars.csv', 'text/plain'],
    ['a"\r\nb:\0c.txt. ', 'x', 'a_ b_c.txt', 'text/plain'],
    ['..', 'x', 'file', 'text/plain'],
    ['تقرير 報告.txt', 'x', 'تقرير 報告.txt', 'text/plain'],
    [`${'é'.repeat(500)}.pdf`, pdf(), `${'é'.repeat(100)}.pdf`, 'application/pdf'],
    ['data', [0, 1, 2, 255, 7], 'data', 'application/octet-stream'],
  ];
  for (const [given, content, name, type] of cases)
    expect(await upload(given, Buffer.from(content))).toMatchObject({ name, type });
  await expect(upload('empty', Buffer.alloc(0))).rejects.toThrow('is empty');
});

test('concurrent uploads never pass the limit together, and a refused one leaves its room free', async () => {
  const { upload } = await startWithFiles({ 'limits.fileStoreMiB': 2 });
  const outcomes = await Promise.allSettled([1, 2, 3, 4, 5, 6].map((seed) => upload('a.pdf', pdf(0.75 * MIB, seed))));
  expect(outcomes.filter(({ value }) => value)).toHaveLength(2);
  expect(outcomes.find(({ reason }) => reason).reason).toMatchObject({
    code: 'FILE_STORE_FULL',
    message: expect.stringContaining('limits.fileStoreMiB'),
  });
  await upload('rest.pdf', pdf(0.5 * MIB));
  await expect(upload('one.txt', Buffer.from('x'))).rejects.toThrow('no room');
});

test('the pieces of an upload that went silent are dropped, and it cannot finish without them', async () => {
  const { upload, keptAfter } = await startWithFiles({ 'limits.fileStoreMiB': 1 });
  async function* stalling() {
    yield pdf(0.75 * MIB);
    await keptAfter(HOUR);
    await upload('other.pdf', pdf(0.75 * MIB, 1));
  }
  await expect(upload('a.pdf', stalling())).rejects.toThrow('stalled');
});

test('bytes go after a day unattached, or 30 days after their last item ends, and never before', async () => {
  const { world, upload, attach, reject, keptAfter } = await startWithFiles();
  const files = await Promise.all(['loose', 'once', 'twice', 'added'].map((name) => upload(name, Buffer.from(name))));
  const [, once, twice, added] = files;
  const ended = await reject(await attach(once, twice));
  const waiting = await attach(twice);
  await world.person.edit({ id: waiting.id, attachments: [{ id: added.id }] });

  expect(await keptAfter(DAY - HOUR, ...files)).toEqual(['loose', 'once', 'twice', 'added']);
  expect(await keptAfter(2 * HOUR, ...files)).toEqual(['once', 'twice', 'added']);
  expect(await keptAfter(28 * DAY, ...files)).toEqual(['once', 'twice', 'added']);
  expect(await keptAfter(DAY, ...files)).toEqual(['twice', 'added']);
  expect((await world.item(ended.item)).attachments).toEqual([once, twice]);
  // Nothing has visited the waiting item, so it ends only now, as expired.
  await expect(reject({ id: waiting.id, revision: 2 })).rejects.toThrow('expired');
  expect(await keptAfter(30 * DAY - HOUR, ...files)).toEqual(['twice', 'added']);
  expect(await keptAfter(2 * HOUR, ...files)).toEqual([]);
});

test('a file that is dropped while a draft or an edit is on its way refuses it', async () => {
  const { world, upload, attach, keptAfter } = await startWithFiles();
  const { id } = await world.draft();
  const commit = world.store.commit;
  for (const use of [attach, (file) => world.person.edit({ id, attachments: [{ id: file.id }] })]) {
    const file = await upload('a.pdf', pdf());
    vi.spyOn(world.store, 'commit').mockImplementationOnce(async (...args) => {
      await keptAfter(DAY + HOUR);
      return commit(...args);
    });
    await expect(use(file)).rejects.toThrow('no longer in the store');
  }
  expect((await world.person.list({ state: 'all' })).items).toMatchObject([{ id, revision: 1 }]);
});

test('pruning frees the files that no other item needs', async () => {
  const { world, upload, attach, reject, keptAfter } = await startWithFiles({ 'limits.fileStoreMiB': 1 });
  const [own, shared] = [await upload('own.pdf', pdf(0.75 * MIB)), await upload('shared.pdf', pdf())];
  await reject(await attach(own, shared));
  await attach(shared);
  await pruneItems({ ...world.outbox, principal: { name: 'ops', role: 'admin' } }, Date.now() + HOUR, () => {});
  await upload('next.pdf', pdf(0.75 * MIB, 1));
  expect(await keptAfter(2 * DAY, own, shared)).toEqual(['shared.pdf']);
});

test('altered or missing bytes fail a read before its end, and a new upload repairs them', async () => {
  const { world, upload } = await startWithFiles();
  const content = pdf(MIB);
  const file = await upload('a.pdf', content);
  const pieces = world.store.key(`file-pieces:${file.id}`);
  await world.store.read(async (redis) => redis.lset(pieces, 0, (await redis.lindexBuffer(pieces, 0)).reverse()));
  let received = 0;
  const read = async () => {
    for await (const piece of openFile(world.store, file)) received += piece.length;
  };
  await expect(read()).rejects.toThrow(DamagedFileError);
  expect(received).toBeLessThan(file.bytes);

  await world.store.read((redis) => redis.rpop(pieces));
  await expect(read()).rejects.toThrow('no longer in the store');
  expect(await missingFileProblem(world.store, [file])).toContain('a.pdf');
  await upload('a.pdf', content);
  expect(content.equals(await buffer(openFile(world.store, file)))).toBe(true);
});
