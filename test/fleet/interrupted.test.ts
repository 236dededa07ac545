// Real processes, killed and frozen at a chosen step of delivery.
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../shared/limits.ts';
import { buildGateway, runFolder } from '../chaos/build.ts';
import { superviseGateway } from '../chaos/gateways.ts';
import { removeFolder } from '../support/scratch-folder.ts';
import { eventually, SLACK_CHANNEL, startWorld } from '../support/world.ts';
import { textsOn } from './held-call.ts';
import { until } from './until.ts';

const folder = runFolder();
let entry;
beforeAll(async () => {
  entry = await buildGateway(folder);
});
afterAll(() => removeFolder(folder));

/** One approved item, whose only host gets the signal at that step. No other host runs yet. */
async function interruptAt(step, signal, draft) {
  const world = await startWorld({ roles: [], windows: { jobLockMs: 1000 } });
  const gateway = superviseGateway(entry, world.env, expect.fail);
  onTestFinished(gateway.close);
  await until('the gateway', () => gateway.url);
  const tripped = gateway.trip(step, signal);
  const item = await world.approved('v1 is out', draft);
  expect(await tripped).toBeDefined();
  if (signal === 'SIGKILL') gateway.close();
  // Long enough for its claim to be resolved, and too short for a redelivery.
  world.shift(MINUTE);
  return { world, item, gateway };
}

test('a post that a killed host never recorded is unconfirmed, and restarts do not send it again', async () => {
  const { world, item } = await interruptAt('answered', 'SIGKILL');
  for (const restart of ['first', 'second', 'third']) {
    const gateway = await world.start();
    await world.until(await world.approved(restart), 'sent');
    await gateway.stop();
  }
  expect(await world.item(item)).toMatchObject({ state: 'unconfirmed' });
  expect(textsOn(world.telegram)).toEqual(['v1 is out', 'first', 'second', 'third']);

  world.shift(10 * MINUTE);
  await world.start();
  await world.until(item, { state: 'sent', possibleDuplicate: true });
  expect(textsOn(world.telegram).slice(4)).toEqual(['v1 is out']);
  const { rows } = await world.person.audit({ category: 'delivery.attempt', limit: 1 });
  expect(rows).toMatchObject([{ itemId: item.id, cause: 'attempt 2, a possible duplicate' }]);
});

test("on Slack a killed host's post is read back, and never repeated", async () => {
  const { world, item } = await interruptAt('answered', 'SIGKILL', { platform: 'slack', target: SLACK_CHANNEL });
  await world.start();
  await world.until(item, 'sent');
  expect((await world.person.show({ id: item.id })).attempts).toMatchObject([{ settledBy: 'read-back' }]);
  expect(textsOn(world.slack)).toEqual(['v1 is out']);
});

test('a host killed before its attempt leaves an item that another host posts by itself', async () => {
  const { world, item } = await interruptAt('claimed', 'SIGKILL');
  await world.addHost();
  await world.until(item, 'sent');
  expect(textsOn(world.telegram)).toEqual(['v1 is out']);
});

test("a host that thaws after losing its claim makes no call, and leaves its successor's result", async () => {
  const { world, item, gateway } = await interruptAt('checked', 'SIGSTOP');
  const successor = await world.start();
  const sent = await world.until(item, 'sent');
  await successor.stop();

  await gateway.freezeFor(0);
  await world.approved('only the thawed host can send this');
  await eventually(() => expect(textsOn(world.telegram)).toEqual(['v1 is out', 'only the thawed host can send this']));
  expect(await world.item(item)).toEqual(sent);
});

test('an approval that ran out while every host was down is not posted', async () => {
  const world = await startWorld({ roles: [] });
  const item = await world.approved('doors open at 6');
  world.shift(DAY + HOUR);
  await world.start(['publisher']);
  await world.until(item, 'expired');
  expect(world.telegram.posts).toEqual([]);
});

test('a refused post is not tried again after a restart, and later ones go on', async () => {
  const world = await startWorld();
  world.telegram.failNext({ kind: 'error' });
  const item = await world.until(await world.approved('refused'), 'failed');
  await world.gateway.stop();
  await world.start();
  await world.until(await world.approved('later'), 'sent');
  expect(world.telegram.requests.filter(({ posting }) => posting)).toHaveLength(2);
  expect((await world.item(item)).failureReason).toContain('chat not found');
});
