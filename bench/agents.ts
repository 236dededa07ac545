import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../shared/package-path.ts';
import { mcpOnStdio, QUEUED, withInterfaces } from './interfaces.ts';
import { inTurn, median, post, prose, type Row, type Section, timed } from './measure.ts';

const EVERYTHING = packagePath('node_modules/@modelcontextprotocol/server-everything/dist/index.js');

/** The proxy reports a result after it has answered, which must not land on the next contender. */
const idle = (work: () => Promise<unknown>) => () => sleep(3).then(() => timed(work));

/** Each interface through its usual client, against the fastest propose there is: bare node:http on a kept connection. */
export const agents: Section = () =>
  withInterfaces({}, async (rig) => {
    await rig.operator.setGate({ personality: 'writer', tool: 'echo', gated: false });
    const proxy = await mcpOnStdio(rig, 'proxy', '--', process.execPath, EVERYTHING);

    async function compare(rounds: number, atMost: number | undefined, ways: Record<string, () => Promise<unknown>>) {
      const contenders = Object.fromEntries(Object.entries(ways).map(([name, work]) => [name, idle(work)]));
      const { plain, ...others } = await inTurn(rounds, { plain: idle(() => rig.propose(post())), ...contenders });
      return Object.entries<number[]>(others).map(
        ([name, samples]): Row => ({
          measure: `${name}, against the fastest plain propose`,
          ours: median(samples),
          baseline: median(plain),
          unit: 'ms',
          atMost,
        }),
      );
    }

    return [
      ...(await compare(400, 2, {
        'Propose through the TypeScript client': () => rig.client.propose(post()),
        'Propose through MCP on stdio': () => rig.mcpOnStdio('send_message', post(), QUEUED),
        'Propose through MCP over HTTP': () => rig.mcpOverHttp('send_message', post(), QUEUED),
        'An ungated call through the proxy': () => proxy('echo', { message: 'hi' }, 'Echo: hi'),
      })),
      ...(await compare(100, undefined, {
        'Propose through a webhook intake': () => rig.intake({ text: prose(280) }),
        'Propose by SMTP': () => rig.mail({ text: prose(280) }),
      })),
      ...(await compare(10, undefined, { '`ethos send`': () => rig.agentCli('send', 'telegram:1000', prose(280)) })),
    ];
  });
