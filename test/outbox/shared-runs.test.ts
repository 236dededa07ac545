import { expect, test } from 'vitest';
import { scratchServer } from '../infra/scratch.ts';
import { eventually, startWorld } from '../support/world.ts';

const scriptRuns = async ({ store }) =>
  [...(await store.read((redis) => redis.info('commandstats'))).matchAll(/cmdstat_eval\w*:calls=(\d+)/g)].reduce(
    (sum, [, calls]) => sum + Number(calls),
    0,
  );

test('calls that share a run each get their own answer, text, count and announcement', async () => {
  const world = await startWorld({ redisUrl: (await scratchServer()).url, roles: [] });
  const heard = new Set();
  world.store.changes.listen('*', ({ id }) => heard.add(id));
  const subscribers = () => world.store.read((redis) => redis.pubsub('NUMSUB', `${world.store.root}changes`));
  await eventually(async () => expect((await subscribers())[1]).toBe(1));
  const runsBefore = await scriptRuns(world);

  const texts = Array.from({ length: 100 }, (_, index) => `text ${index % 90}`);
  const items = await Promise.all(texts.map((text) => world.draft(text)));
  expect((await scriptRuns(world)) - runsBefore).toBeLessThan(20);
  expect(new Set(items.map(({ id }) => id)).size).toBe(90);
  const shown = await Promise.all(items.map(({ id }) => world.person.show({ id })));
  expect(shown.map(({ revision }) => revision.text)).toEqual(texts);
  await eventually(() => expect(items.filter(({ id }) => !heard.has(id))).toEqual([]));
  const { hours } = await world.person.activity({});
  expect(hours.reduce((sum, { proposed }) => sum + proposed, 0)).toBe(90);
});

test('a call that fails does not stop the others in its run', async () => {
  const world = await startWorld({ roles: [] });
  const [first, last] = [await world.draft('first'), await world.draft('last')];
  const reject = (decisions) => world.store.run('decisions/reject', { actor: { name: 'ops' }, decisions });
  const busy = world.store.now();
  const outcomes = await Promise.allSettled([
    reject([{ id: first.id, reason: 'no' }]),
    reject('not a list'),
    reject([{ id: last.id, reason: 'a lone \ud800' }]),
    reject([{ id: last.id, reason: 'no' }]),
  ]);
  await busy;
  expect(outcomes.map(({ status, value }) => value?.item.id ?? status)).toEqual([
    first.id,
    'rejected',
    'rejected',
    last.id,
  ]);
  expect(outcomes[1].reason.message).toContain('ipairs');
});
