import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { OWNERS } from './inbox.ts';
import { configLines } from './platforms.ts';

export const GATEWAYS = 3;

const GATED = 'outbound_policy.approve_before_send: true\n';
/** `publicist` writes to several platforms at once, `clerk` only calls tools, and `idle` does nothing. */
const PERSONALITIES = {
  writer: GATED,
  columnist: `${GATED}outbound_policy.approver_personality: editor\n`,
  herald: 'outbound_policy.approve_before_send: false\n',
  publicist: GATED,
  clerk: GATED,
  idle: GATED,
};

/** A draft can name only one bot, so `publicist` has just one on each platform. */
export const isPublicists = ({ id }) => id.endsWith('-0');

const teamFile = (name, members) =>
  `name: ${name}\nmembers:\n${members.map((one) => `  - personality: ${one}\n`).join('')}`;

/** Every other personality speaks through every bot, and each bot's token is on two of the hosts. */
export function writeStateDir(stateDir, { bots, model, endpoint }, host) {
  const botLines = bots.flatMap((bot, index) => {
    const credentials = { ...bot.credentials, ...(bot.platform === 'slack' && { appToken: `xapp-${bot.id}` }) };
    return configLines(bot, {
      'bind.type': 'team',
      'bind.name': isPublicists(bot) ? 'all' : 'desk',
      ...(index % GATEWAYS !== host && credentials),
    });
  });
  const lines = [
    ...botLines,
    ...Object.entries(OWNERS).map(([platform, id]) => `channel_filter.${platform}.ownerUserId: ${id}`),
    ...['provider: openai', 'model: chaos-model', 'apiKey: chaos-model-key', `baseUrl: ${model.url}`],
    ...[`webhooks.0.url: ${endpoint.url}`, `webhooks.0.secret: ${endpoint.secret}`],
    ...['limits.pendingPerPersonality: 1000000', 'limits.reviewsPerHour: 1000000'],
  ];
  const names = Object.keys(PERSONALITIES);
  const files = {
    'config.yaml': `${lines.join('\n')}\n`,
    'messaging.json': JSON.stringify(Object.fromEntries(names.map((name) => [name, ['*']]))),
    'teams/all.yaml': teamFile('all', names),
    'teams/desk.yaml': teamFile(
      'desk',
      names.filter((name) => name !== 'publicist'),
    ),
    'personalities/editor/config.yaml': 'name: editor\n',
    'personalities/editor/SOUL.md': 'Check the figures.\n',
    ...Object.fromEntries(names.map((name) => [`personalities/${name}/config.yaml`, PERSONALITIES[name]])),
  };
  for (const [file, text] of Object.entries(files)) {
    mkdirSync(dirname(join(stateDir, file)), { recursive: true });
    writeFileSync(join(stateDir, file), text, { mode: 0o600 });
  }
}

/** Keeps one gateway process running, as a service manager would. `complain` hears of any death that was not ours. */
export function superviseGateway(entry, env, complain) {
  let child;
  let closed = false;

  function launch() {
    if (closed) return;
    const launched = fork(entry, { env, execArgv: [], stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
    let output = '';
    for (const stream of [launched.stdout, launched.stderr]) {
      stream.on('data', (text) => {
        output = (output + text).slice(-2000);
      });
    }
    launched.on('error', () => {});
    launched.on('message', ({ url }) => {
      gateway.url = url ?? gateway.url;
    });
    launched.once('close', (code, signal) => {
      // A gateway refuses to start while Redis is down.
      const refusedToStart = !gateway.url && output.includes('UNAVAILABLE');
      if (signal !== 'SIGKILL' && !refusedToStart) complain(`a gateway exited with ${signal ?? code}: ${output}`);
      gateway.url = undefined;
      gateway.frozen = false;
      setTimeout(launch, 100);
    });
    child = launched;
  }

  const gateway = {
    /** Absent while it is down. */
    url: undefined,
    frozen: false,
    /** Arms the tripwire. Once it has gone off, returns the items caught in a call; nothing if no post came by. */
    async trip(step, signal) {
      const heard = new AbortController();
      const next = (event) => once(child, event, { signal: heard.signal });
      child.send({ step, signal });
      const [message] = await Promise.race([next('message'), next('close')]).catch(() => []);
      heard.abort();
      return message?.calling;
    },
    async freezeFor(ms) {
      gateway.frozen = true;
      await sleep(ms);
      const thawedAt = Date.now();
      child.kill('SIGCONT');
      gateway.frozen = false;
      return thawedAt;
    },
    kill() {
      gateway.url = undefined;
      child.kill('SIGKILL');
    },
    close() {
      closed = true;
      gateway.kill();
    },
  };
  launch();
  return gateway;
}
