import { apiFor } from '../../../queues/api.ts';
import type { Outbox } from '../../../queues/outbox.ts';
import { operator } from '../reach.ts';
import { unusedName } from './dialogue.ts';

/** Makes a key unless the personality's agent has one. `text` is for the user: a block to paste, or why there is none. */
export async function agentKey(
  outbox: Outbox,
  personality: string,
  url: string,
): Promise<{ key?: string; text: string }> {
  const api = apiFor(outbox, operator());
  const { keys } = await api.keys({});
  const known = keys.find(
    ({ role, personalities, expiresAt = Number.POSITIVE_INFINITY }) =>
      role === 'agent' && personalities?.includes(personality) && expiresAt > Date.now(),
  );
  if (known) {
    const another = `ethos key create <name> --role agent --personality ${personality}`;
    return { text: `The key ${known.name} can post there too. For another: ${another}` };
  }
  const name = unusedName(`${personality.slice(0, 40)}-agent`, (name) => keys.some((key) => key.name === name));
  const { key } = await api.createKey({ name, role: 'agent', personalities: [personality] });
  const server = { command: 'ethos', args: ['mcp'], env: { ETHOS_URL: url, ETHOS_KEY: key } };
  const block = JSON.stringify({ mcpServers: { outbox: server } }, null, 2);
  return { key, text: `Paste this into your agent's MCP settings. The key is shown only now.\n\n${block}` };
}
