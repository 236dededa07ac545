import { expect, test } from 'vitest';
import { restoreItems } from '../../queues/archive/restore-items.ts';
import { readItem, readRevision } from '../../queues/items.ts';
import { startIdleWorld } from '../support/by-hand.ts';

test('an agent is told that its restored draft may have been sent, until a person approves it again', async () => {
  const [old, world] = [await startIdleWorld(), await startIdleWorld()];
  const item = await readItem(old.store, (await old.approved()).id);
  const records = [{ item, revisions: [{ revision: 1, ...(await readRevision(old.store, item)) }] }];
  await restoreItems({ ...world.outbox, principal: { name: 'ops', role: 'admin' } }, records, 'restored');
  const told = async () => (await world.agent.show({ id: item.id })).message;

  expect(await told()).toContain('may already have been sent');
  await world.approve(item);
  expect(await told()).toMatch(/^Approved/);
});
