// The real OpenClaw and a real outbox, each with a stand-in Telegram of its own, so that it is plain who sent what.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { pino } from 'pino';
import { LOOPBACK, listenOnLoopback } from '../../infra/stand-ins/loopback.ts';
import { type ModelReply, startModel } from '../../infra/stand-ins/model.ts';
import { startTelegram, telegramResult } from '../../infra/stand-ins/telegram.ts';
import { apiFor } from '../../queues/api.ts';
import { packagePath } from '../../shared/package-path.ts';
import { startGateway } from '../../surfaces/gateway/gateway.ts';
import { openOutbox } from '../../surfaces/gateway/open-outbox.ts';
import { bundlePlugin } from '../bundle.ts';
import { installOpenClaw } from './install.ts';

export const CUSTOMER = 4242;
const TOKEN = 'check-openclaw-token';

type CleanUps = (() => unknown)[];

export async function eventually<Found>(what: string, find: () => Found | Promise<Found>): Promise<NonNullable<Found>> {
  for (const deadline = Date.now() + 180_000; Date.now() < deadline; await sleep(100)) {
    const found = await find();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

async function startOutbox(stateDir: string, cleanUps: CleanUps) {
  const telegram = await startTelegram({ rateLimits: false });
  const bot = {
    id: 'ours',
    token: '111:ours',
    apiRoot: telegram.url,
    'bind.type': 'personality',
    'bind.name': 'writer',
  };
  mkdirSync(stateDir);
  writeFileSync(
    join(stateDir, 'config.yaml'),
    Object.entries(bot)
      .map(([key, value]) => `telegram.bots.0.${key}: ${value}\n`)
      .join(''),
  );
  writeFileSync(join(stateDir, 'messaging.json'), '{"writer":["telegram:*"]}');
  const outbox = await openOutbox({ ETHOS_STATE_DIR: stateDir, PATH: process.env.PATH });
  const gateway = await startGateway(outbox, pino({ level: 'silent' }), ['api', 'publisher'], {
    host: LOOPBACK,
    port: 0,
  });
  let stopped: Promise<void> | undefined;
  const stop = () => (stopped ??= gateway.stop());
  cleanUps.push(telegram.close, outbox.close, stop);
  const person = apiFor(outbox, { name: 'ops', role: 'admin' });
  const { key } = await person.createKey({ name: 'openclaw', role: 'agent', personalities: ['writer'] });
  return { telegram, person, stop, url: gateway.url, key };
}

/** OpenClaw's own bot, which it polls. */
async function startChannel() {
  const telegram = await startTelegram({ rateLimits: false });
  const updates: object[] = [];
  for (const method of ['deleteWebhook', 'setMyCommands', 'deleteMyCommands', 'sendChatAction', 'setMessageReaction'])
    telegram.methods[method] = () => telegramResult(true);
  telegram.methods.getUpdates = async ({ body }) => {
    await sleep(200);
    return telegramResult(updates.slice(Math.max(0, Number(body.offset ?? 1) - 1)));
  };
  function write(text: string): void {
    const id = updates.length + 1;
    const from = { id: CUSTOMER, is_bot: false, first_name: 'Customer' };
    const entities = text.startsWith('/') ? [{ type: 'bot_command', offset: 0, length: text.length }] : undefined;
    const message = { message_id: 1000 + id, date: Math.floor(Date.now() / 1000), from, text, entities };
    updates.push({ update_id: id, message: { ...message, chat: { id: CUSTOMER, type: 'private' } } });
  }
  return { ...telegram, write };
}

/** OpenClaw streams, and offers most tools only through `tool_call`. */
function streamed(step: string | { tool: string; args: object }): ModelReply {
  const call = typeof step !== 'string' && {
    name: 'tool_call',
    arguments: JSON.stringify({ id: step.tool, args: step.args }),
  };
  const delta = call
    ? { tool_calls: [{ index: 0, id: `call_${Date.now()}`, type: 'function', function: call }] }
    : { content: step };
  const choices = [{ index: 0, delta: { role: 'assistant', ...delta }, finish_reason: call ? 'tool_calls' : 'stop' }];
  const chunk = JSON.stringify({ id: 'reply', object: 'chat.completion.chunk', choices });
  return { status: 200, headers: { 'content-type': 'text/event-stream' }, body: `data: ${chunk}\n\ndata: [DONE]\n\n` };
}

function documentedPlugins(path: string, config: object) {
  const { plugins } = JSON.parse(
    /```json\n(.*?)```/s.exec(readFileSync(packagePath('docs/existing-programs.md'), 'utf8'))?.[1] ?? '',
  );
  plugins.load.paths = [path];
  Object.assign(plugins.entries['ethos-outbox'].config, config);
  return { ...plugins, allow: ['ethos-outbox', 'telegram'], slots: { memory: 'none' } };
}

export async function startRig(tools: string, scratch: string, cleanUps: CleanUps) {
  const { node, entry, PATH } = installOpenClaw(tools);
  const outbox = await startOutbox(join(scratch, 'ethos'), cleanUps);
  const channel = await startChannel();
  const steps: Parameters<typeof streamed>[0][] = [];
  const model = await startModel(() => streamed(steps.shift() ?? 'NO_REPLY'));
  cleanUps.push(channel.close, model.close);
  const { port, close } = await listenOnLoopback(createServer());
  await close();

  const settings = {
    url: outbox.url,
    key: outbox.key,
    timeoutMs: 0,
    extraTools: ['session_status'],
    exemptAgents: ['free'],
  };
  const provider = {
    baseUrl: model.url,
    apiKey: 'none',
    api: 'openai-completions',
    models: [{ id: 'scripted', name: 'scripted' }],
  };
  const config = {
    update: { checkOnStart: false },
    telemetry: { enabled: false },
    logging: { file: join(scratch, 'openclaw.log') },
    gateway: { mode: 'local', bind: 'loopback', port, auth: { mode: 'token', token: TOKEN } },
    models: { mode: 'replace', catalogRefresh: { enabled: false }, providers: { local: provider } },
    agents: {
      defaults: { model: 'local/scripted', heartbeat: { every: '0m' } },
      list: [{ id: 'main', default: true }, { id: 'free' }],
    },
    tools: { profile: 'full' },
    channels: {
      telegram: {
        botToken: '222:theirs',
        apiRoot: channel.url,
        dmPolicy: 'allowlist',
        allowFrom: [`${CUSTOMER}`],
      },
    },
    plugins: documentedPlugins(await bundlePlugin(join(scratch, 'node_modules/ethos-outbox/dist')), settings),
  };
  mkdirSync(join(scratch, '.openclaw'));
  writeFileSync(join(scratch, '.openclaw/openclaw.json'), JSON.stringify(config));
  const offline = {
    OPENCLAW_DISABLE_BONJOUR: '1',
    OPENCLAW_NO_AUTO_UPDATE: '1',
    OPENCLAW_OFFLINE: '1',
    DO_NOT_TRACK: '1',
  };
  const options = { cwd: scratch, env: { PATH, HOME: scratch, TMPDIR: scratch, OPENCLAW_NO_RESPAWN: '1', ...offline } };

  const log = openSync(join(scratch, 'gateway.log'), 'a');
  const gateway = spawn(node, [entry, 'gateway', 'run'], { ...options, stdio: ['ignore', log, log] });
  const exited = once(gateway, 'exit');
  cleanUps.push(() => gateway.kill() && exited);
  await eventually('OpenClaw to poll', () => {
    if (gateway.exitCode !== null) throw new Error(`OpenClaw exited with ${gateway.exitCode}.`);
    return channel.requests.some(({ method }) => method === 'getUpdates');
  });

  return {
    outbox,
    channel,
    model,
    openclaw: async (...args: string[]) => (await promisify(execFile)(node, [entry, ...args], options)).stdout,
    /** Calls a tool with no model. Answers with the reply's text. */
    async invoke(tool: string, args: object, agentId = 'main'): Promise<string> {
      const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
      const body = JSON.stringify({ tool, args, agentId });
      return (await fetch(`http://${LOOPBACK}:${port}/tools/invoke`, { method: 'POST', headers, body })).text();
    },
    /** The customer writes; the model makes the call, then replies. Answers with what the tool told the model. */
    async turn(call: { tool: string; args: object }, reply: string): Promise<string> {
      steps.splice(0, steps.length, call, reply);
      channel.write('Please see to it.');
      await eventually('the model to be asked twice', () => steps.length === 0);
      return model.requests.at(-1)?.toolResults.at(-1) ?? '';
    },
  };
}
