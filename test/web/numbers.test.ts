import { expect, test } from 'vitest';
import { parseJson } from '../../shared/text/exact-json.ts';
import { button, cardOf, draftOf, withBrowser } from './pane.ts';

const startPane = withBrowser();

test("a tool call's numbers are shown in the digits that the tool will get", async () => {
  const { world, open } = await startPane();
  const json = '{"id":1234567890123456789,"price":2.50,"rate":1.234567890123456789}';
  const { item } = await world.agent.proposeToolCall({ tool: 'refund', arguments: parseJson(json) });
  const page = await open('/');
  await button(cardOf(page, item), 'JSON').click();
  expect((await draftOf(cardOf(page, item))).replace(/\s/g, '')).toBe(json);
});
