// The ways in which these tests reach an outbox: the docs' snippets, MCP clients, and a network that loses replies.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as ClientV1 } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as StdioV1 } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as HttpV1 } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, inject, onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../infra/stand-ins/loopback.ts';
import { packagePath } from '../../shared/package-path.ts';
import { freePort } from '../support/free-port.ts';
import { eventually, startWorld } from '../support/world.ts';

/** A world with only the roles that an agent needs, and `access`: the environment of the agent `writer`. */
export async function startAgentWorld(options = {}) {
  const world = await startWorld({ roles: ['api', 'publisher'], ...options });
  const key = await world.key('agent', 'writer');
  const items = async (state = 'all') => (await world.person.list({ state, text: true })).items;
  return Object.assign(world, {
    connection: { url: world.url, key },
    access: { ETHOS_URL: world.url, ETHOS_KEY: key },
    items,
    unlock: (tool) => world.person.setGate({ personality: 'writer', tool, gated: false }),
    /** The one item that waits for a person, once there is one. */
    waiting: () =>
      eventually(async () => {
        const found = await items('awaiting_approval');
        expect(found).toHaveLength(1);
        return found[0];
      }),
  });
}

/** The code blocks under one heading of a page. */
export function snippets(page, heading) {
  const [, after] = readFileSync(packagePath('docs', page), 'utf8').split(`\n## ${heading}\n`);
  return [...after.split('\n## ')[0].matchAll(/```\w+\n(.*?)```/gs)].map(([, code]) => code);
}

export async function run(command, args, env) {
  const running = promisify(execFile)(command, args, { env: { PATH: process.env.PATH, ...env } });
  onTestFinished(() => void running.child.kill());
  return (await running).stdout;
}

/** Runs a module against this run's build of the client. */
export function runModule(code, env) {
  const file = join(dirname(inject('ethosBin')), `snippet-${crypto.randomUUID()}.js`);
  writeFileSync(file, code.replace("'ethos-outbox-client'", "'./client.js'"));
  return run(process.execPath, [file], env);
}

/** The one server of a documented `mcpServers` block, pointed at this outbox. */
export function documentedServer(snippet, { url, key }) {
  const { mcpServers } = JSON.parse(snippet.replace('http://127.0.0.1:3000', url).replace('<key>', key));
  return Object.values(mcpServers)[0];
}

const IDENTITY = { name: 'test', version: '1' };
const MCP_CLIENTS = {
  v1: [() => new ClientV1(IDENTITY), StdioV1, HttpV1],
  v2: [() => new Client(IDENTITY), StdioClientTransport, StreamableHTTPClientTransport],
  'v2 at 2026-07-28': [
    () => new Client(IDENTITY, { versionNegotiation: { mode: { pin: '2026-07-28' } } }),
    StdioClientTransport,
    StreamableHTTPClientTransport,
  ],
};

/** `server` is an entry of `mcpServers`. `say` calls a tool, and answers with its text and whether it is an error. */
export async function connectMcp(version, { command = 'ethos', args, env, url, headers }) {
  const [create, Stdio, Http] = MCP_CLIENTS[version];
  expect(command).toBe('ethos');
  const client = create();
  onTestFinished(() => client.close());
  await client.connect(
    url
      ? new Http(new URL(url), { requestInit: { headers } })
      : new Stdio({ command: process.execPath, args: [inject('ethosBin'), ...args], env, stderr: 'ignore' }),
  );
  async function say(name, input) {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  }
  return Object.assign(client, { say });
}

export const idIn = (text) => /obx_\w{16}/.exec(text)[0];

export async function serve(handler) {
  const { port, close } = await listenOnLoopback(createServer(handler));
  onTestFinished(close);
  return { url: `http://127.0.0.1:${port}`, close };
}

/** An address at which nothing listens. */
export const deadUrl = async () => `http://127.0.0.1:${await freePort()}`;

/** Passes each request on to the outbox, and drops the reply to those for which `loses` is true. */
export async function lossyNetwork(outboxUrl, loses) {
  const paths = [];
  const network = await serve((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const number = paths.push(url);
    const onward = request(outboxUrl + url, { method, headers, agent: false }, async (reply) => {
      const body = await buffer(reply);
      if (await loses(url, number)) outgoing.destroy();
      else outgoing.writeHead(reply.statusCode).end(body);
    });
    incoming.pipe(onward.on('error', () => outgoing.destroy()));
  });
  return { ...network, paths };
}
