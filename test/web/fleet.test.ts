import { expect, test } from 'vitest';
import { beat } from '../../queues/fleet/hosts.ts';
import { DAY, HOUR } from '../../shared/limits.ts';
import { scratchServer } from '../infra/scratch.ts';
import { startWorld } from '../support/world.ts';
import { section, shows, violationsOn, withBrowser } from './pane.ts';

const startPane = withBrowser();

const heartbeat = (world, id, site, roles = ['publisher']) =>
  beat(
    world.store,
    world.outbox.config.current(),
    { id, site, roles, bots: [], policyDigest: '', notices: [], startedAt: 1 },
    [],
  );

test('the fleet page names what needs attention, and claims nothing during an outage', async () => {
  const redis = await scratchServer();
  const { world, open, visitor } = await startPane({ roles: [], redisUrl: redis.url });
  world.shift(-HOUR);
  await heartbeat(world, 'dead-host', 'elsewhere');
  world.shift(HOUR);
  await world.approved('stranded');
  await world.agent.proposeToolCall({ tool: 'refund', arguments: {} });

  const page = await open('/fleet');
  const attention = section(page, 'What needs attention');
  for (const text of [
    'dead-host has gone silent',
    'tg has 1 approved post and no live host',
    /No live host runs: .*publisher/,
  ])
    await shows(attention, text);
  expect(await page.locator('.figures dd').last().textContent()).toBe('8');
  expect(await page.locator('.legend .proposed').textContent()).toBe('1 proposed');
  await shows(section(page, 'Store'), 'no backup yet');
  expect(await violationsOn(page)).toEqual([]);

  await page.getByRole('link', { name: 'Queues' }).click();
  await page.getByRole('link', { name: 'Back to the outbox' }).click();
  const live = section(page, 'Hosts').getByText('Live', { exact: true });
  await live.waitFor();

  const stranger = await visitor();
  expect((await stranger.goto('/admin/queues')).status()).toBe(401);
  await shows(stranger, 'Sign in to the outbox as an admin');

  await redis.kill();
  await live.waitFor({ state: 'detached' });
  await page.reload();
  await shows(page, 'The outbox cannot be reached');
  await redis.restart();
  await shows(page, 'dead-host has gone silent');
});

test('a dead host is listed until it is restarted, or for a week', async () => {
  const world = await startWorld({ roles: [] });
  const listed = async () => (await world.person.status({})).hosts.map(({ id }) => id).sort();
  await heartbeat(world, 'first', 'here');
  await heartbeat(world, 'gone', 'elsewhere');
  world.shift(DAY);
  await heartbeat(world, 'api', 'here', ['api']);
  expect(await listed()).toEqual(['api', 'first', 'gone']);
  await heartbeat(world, 'restarted', 'here');
  expect(await listed()).toEqual(['api', 'gone', 'restarted']);
  world.shift(6 * DAY + HOUR);
  await heartbeat(world, 'restarted', 'here');
  expect(await listed()).toEqual(['api', 'restarted']);
});
