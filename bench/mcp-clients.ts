import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { ETHOS, type Rig } from './rig.ts';

async function connect(rig: Rig, transport: Transport) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(transport);
  rig.atEnd(() => client.close());
  await client.listTools();
  return async (name: string, args: Record<string, unknown>, expected: string) => {
    const answer = JSON.stringify(await client.callTool({ name, arguments: args }));
    if (!answer.includes(expected)) throw new Error(`${name} answered ${answer.slice(0, 300)}`);
  };
}

/** The official client, on `ethos mcp <args>`. Resolves to a function that calls a tool and checks its answer. */
export function mcpOnStdio(rig: Rig, ...args: string[]) {
  const env = { ETHOS_URL: rig.url, ETHOS_KEY: rig.keys.agent };
  return connect(
    rig,
    new StdioClientTransport({ command: process.execPath, args: [ETHOS, 'mcp', ...args], env, stderr: 'ignore' }),
  );
}

export function mcpOverHttp(rig: Rig) {
  const requestInit = { headers: { authorization: `Bearer ${rig.keys.agent}` } };
  return connect(rig, new StreamableHTTPClientTransport(new URL('/mcp', rig.url), { requestInit }));
}
