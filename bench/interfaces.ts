// A client for each way in that a program has, and a rig that serves them all.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport, type Transport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { createTransport, type SendMailOptions } from 'nodemailer';
import { LOOPBACK } from '../infra/stand-ins/loopback.ts';
import { startSmtp } from '../infra/stand-ins/smtp.ts';
import { createClient } from '../surfaces/client/index.ts';
import { plainHttp } from './plain-http.ts';
import { botSettings, ETHOS, type Rig, type Settings, withTelegram } from './rig.ts';

export const QUEUED = 'Queued for approval';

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

function mcpOverHttp(rig: Rig) {
  const requestInit = { headers: { authorization: `Bearer ${rig.keys.agent}` } };
  return connect(rig, new StreamableHTTPClientTransport(new URL('/mcp', rig.url), { requestInit }));
}

async function connectAll(rig: Rig) {
  const { path } = await rig.operator.createIntake({ name: 'alerts', personality: 'writer', to: 'telegram:1000' });
  const intake = plainHttp(rig.url);
  const auth = { user: 'bench', pass: rig.keys.agent };
  const mailer = createTransport({ host: LOOPBACK, port: rig.smtpPort, auth, pool: true, maxMessages: Infinity });
  rig.atEnd(() => mailer.close());
  const cliWith =
    (key: string) =>
    (...args: string[]) =>
      promisify(execFile)(process.execPath, [ETHOS, ...args], { env: { ETHOS_URL: rig.url, ETHOS_KEY: key } });
  return {
    ...rig,
    client: createClient({ url: rig.url, key: rig.keys.agent }),
    mcpOnStdio: await mcpOnStdio(rig),
    mcpOverHttp: await mcpOverHttp(rig),
    agentCli: cliWith(rig.keys.agent),
    approverCli: cliWith(rig.keys.approver),
    intake: (payload: object) => intake(path, payload),
    mail: (mail: SendMailOptions) =>
      mailer.sendMail({ from: 'app@example.com', to: 'reader@example.com', subject: 'News', ...mail }),
  };
}

export type Interfaces = Awaited<ReturnType<typeof connectAll>>;

export async function withInterfaces<Result>(more: Settings, use: (interfaces: Interfaces) => Promise<Result>) {
  const relay = await startSmtp({ rateLimits: false });
  const settings = { ...botSettings('email.accounts.0', { url: relay.url, from: 'bot@example.com' }), ...more };
  return withTelegram({ settings, smtp: true }, async (rig) => use(await connectAll(rig))).finally(relay.close);
}
