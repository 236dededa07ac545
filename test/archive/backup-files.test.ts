import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { dropUnneededFiles } from '../../queues/files/sweep.ts';
import { MIB } from '../../shared/file-size.ts';
import { DAY } from '../../shared/limits.ts';
import { pdf } from '../support/sample-files.ts';
import { startWorld } from '../support/world.ts';
import { ok, refusal } from './files.ts';

test('a backup holds the files and names the damaged ones, and a restore takes only those that match their hash', async () => {
  const old = await startWorld({ roles: [] });
  const contents = [pdf(MIB, 1), pdf(100, 2), pdf(100, 3), pdf(MIB, 4)];
  const uploads = await Promise.all(contents.map((content) => old.agent.upload({ name: 'a.pdf', content })));
  const [first, second, small, large] = uploads.map(({ file }) => ({ id: file.id }));
  const whole = await old.draft('whole', { attachments: [first] });
  await old.person.edit({ id: whole.id, attachments: [second] });
  const damaged = await old.approved('damaged', { attachments: [small, large] });
  for (const { id } of [small, large])
    await old.store.read((redis) => redis.lset(old.store.key(`file-pieces:${id}`), -1, pdf(300, 9)));
  const backup = join(old.stateDir, 'backup.jsonl');
  const { code, stderr } = await old.ethos(['outbox', 'export', backup]);
  expect([code, stderr.match(/(?<=NOT backed up: )\w+/g)?.sort()]).toEqual([0, [small.id, large.id].sort()]);

  const world = await startWorld({ roles: [], settings: { 'limits.fileStoreMiB': 1 } });
  expect(await refusal(world, ['outbox', 'import', backup])).toMatch(/part of the way.*limits.fileStoreMiB.*again/);
  await world.set({ 'limits.fileStoreMiB': 4 });
  const { files, imported } = await ok(world, ['outbox', 'import', backup]);
  expect([imported, files.damaged.map(({ id }) => id).sort()]).toEqual([2, [small.id, large.id].sort()]);
  expect(await world.item(damaged)).toMatchObject({
    state: 'changes_requested',
    changeRequest: expect.stringContaining('a.pdf'),
  });

  world.shift(2 * DAY);
  await dropUnneededFiles(world.store);
  for (const [index, file] of [first, second].entries())
    expect(contents[index].equals(await buffer((await world.person.download(file)).content))).toBe(true);
  await expect(world.person.download(large)).rejects.toThrow('No file');
});
