import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../shared/package-path.ts';
import { createClient } from '../surfaces/client/index.ts';
import { mcpOnStdio, mcpOverHttp } from './mcp-clients.ts';
import { inTurn, median, post, type Section, timed } from './measure.ts';
import { withTelegram } from './rig.ts';

const EVERYTHING = packagePath('node_modules/@modelcontextprotocol/server-everything/dist/index.js');

/** Stock clients on both sides: `fetch` for the plain propose, and the official client for MCP. */
export const agents: Section = () =>
  withTelegram({}, async (rig) => {
    await rig.operator.setGate({ personality: 'writer', tool: 'echo', gated: false });
    const client = createClient({ url: rig.url, key: rig.keys.agent });
    const [stdio, http, proxy] = [
      await mcpOnStdio(rig),
      await mcpOverHttp(rig),
      await mcpOnStdio(rig, 'proxy', '--', process.execPath, EVERYTHING),
    ];
    const headers = { authorization: `Bearer ${rig.keys.agent}`, 'content-type': 'application/json' };
    // The proxy reports a result after it has answered, which must not land on the next contender.
    const idle = (work: () => Promise<unknown>) => () => sleep(3).then(() => timed(work));

    const { plain, ...others } = await inTurn(500, {
      plain: idle(async () =>
        (await fetch(`${rig.url}/api/v1/messages`, { method: 'POST', headers, body: JSON.stringify(post()) })).json(),
      ),
      'Propose through the TypeScript client': idle(() => client.propose(post())),
      'Propose through MCP on stdio': idle(() => stdio('send_message', post(), 'Queued for approval')),
      'Propose through MCP over HTTP': idle(() => http('send_message', post(), 'Queued for approval')),
      'An ungated call through the proxy': idle(() => proxy('echo', { message: 'hi' }, 'Echo: hi')),
    });
    return Object.entries(others).map(([name, samples]) => ({
      measure: `${name}, against a plain HTTP propose`,
      ours: median(samples),
      baseline: median(plain),
      unit: 'ms',
      atMost: 2,
    }));
  });
