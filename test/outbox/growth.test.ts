import { expect, test } from 'vitest';
import { startIdleWorld } from '../support/by-hand.ts';

async function bytesRead({ store }, work) {
  const total = () => store.read(async (redis) => redis.stream.bytesRead);
  const before = await total();
  await work();
  return (await total()) - before;
}

test('following 100 edits reads about ten times the bytes of following 10', async () => {
  const world = await startIdleWorld();
  const text = (count, revision) => `${count} edits, revision ${revision}: ${'word '.repeat(400)}`;
  async function follow(count) {
    const { id } = await world.draft(text(count, 1));
    for (let revision = 1; revision <= count; revision++) {
      await world.person.edit({ id, revision, body: text(count, revision + 1) });
      expect(await world.person.history({ id, from: revision, rows: false })).toMatchObject({
        revisions: [revision, revision + 1].map((nth) => ({ revision: nth, text: text(count, nth) })),
        rows: [],
      });
    }
  }
  const few = await bytesRead(world, () => follow(10));
  expect((await bytesRead(world, () => follow(100))) / few).toBeLessThan(14);
});
