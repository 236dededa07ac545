import { expect, test } from 'vitest';
import { pagesOf } from '../../shared/api/pages.ts';
import { createClient } from '../../surfaces/client/index.ts';
import { startWorld } from '../support/world.ts';

test('a gateway with a 192 MB heap lists 100 of the largest tool calls, to several readers at once', async () => {
  const world = await startWorld({ roles: [] });
  // Small objects cost far more memory than their text.
  const rows = Array.from({ length: 30_000 }, () => ({ a: 1 }));
  for (let index = 0; index < 100; index++) {
    await world.agent.proposeToolCall({
      tool: 'load',
      arguments: index % 4 ? [index, 'é'.repeat(130_000)] : [index, rows],
    });
  }
  const gateway = world.spawn(['serve', '--port', '0'], { NODE_OPTIONS: '--max-old-space-size=192' });
  const [url] = await gateway.printed(/http:\/\/127\.0\.0\.1:\d+/);
  const client = createClient({ url, key: await world.key('approver') });

  async function readAll() {
    const seen = [];
    for await (const { items } of pagesOf((cursor) => client.list({ text: true, limit: 200, cursor })))
      seen.push(...items.map((item) => item.arguments[0]));
    return seen.sort((a, b) => a - b);
  }
  expect(await Promise.all([readAll(), readAll(), readAll()])).toEqual(Array(3).fill([...Array(100).keys()]));
});
