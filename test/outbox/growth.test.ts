import { expect, test, vi } from 'vitest';
import { renderSource } from '../../shared/draft.ts';
import { startIdleWorld } from '../support/by-hand.ts';
import { startWorld } from '../support/world.ts';

vi.mock('../../shared/draft.ts', { spy: true });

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

test("a group's draft, and an edit of it, are rendered once for each platform", async () => {
  const world = await startIdleWorld();
  const platformsRendered = () => renderSource.mock.calls.splice(0).map(([, platform]) => platform);
  platformsRendered();
  const to = ['telegram:1', 'slack:C0123ABC', 'telegram:2', 'telegram:3'];
  const { items } = await world.agent.propose({ to, body: '**Friday**', format: 'markdown' });
  expect(platformsRendered()).toEqual(['telegram', 'slack']);
  const edited = await world.person.editSeveral({ items: items.map(({ id }) => ({ id })), body: '**Monday**' });
  expect(platformsRendered()).toEqual(['telegram', 'slack']);
  expect(new Set(edited.items.map(({ contentHash }) => contentHash)).size).toBe(4);
});

test("a long post's text is read once, and not again for each of its parts", async () => {
  const world = await startWorld({ roles: ['publisher'] });
  const text = 'Twelve bytes'.repeat(5000);
  const item = await world.draft(text);
  const bytes = await bytesRead(world, () => Promise.all([world.approve(item), world.telegram.waitForPosts(15)]));
  expect(world.telegram.posts.map(({ request }) => request.body.text).join('') === text).toBe(true);
  expect(bytes).toBeLessThan(3 * text.length);
});
