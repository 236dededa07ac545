import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { startTelegram } from '../../../infra/stand-ins/telegram.ts';
import { initStateDir } from '../../../infra/starter/init-state-dir.ts';
import { apiFor } from '../../../queues/api.ts';
import { loadConfig } from '../../../shared/config/load-config.ts';
import { stateDirOf } from '../../../shared/config/state-dir.ts';
import { httpApi } from '../../client/http-api.ts';
import { startGateway } from '../../gateway/gateway.ts';
import { openOutbox } from '../../gateway/open-outbox.ts';
import { ALL_ROLES } from '../../gateway/roles.ts';
import { operator } from '../reach.ts';

export const CHANNEL = '-1001234567890';
export const DESTINATION = 'news';

export type Sandbox = Awaited<ReturnType<typeof setUp>>;

async function setUp(cleanUps: (() => unknown)[]) {
  const stateDir = mkdtempSync(join(tmpdir(), 'ethos-demo-'));
  cleanUps.push(() => rmSync(stateDir, { recursive: true, force: true }));
  const telegram = await startTelegram({ channels: { [CHANNEL]: { title: 'Example News' } } });
  cleanUps.push(() => telegram.close());

  const bot = {
    id: 'example-bot',
    token: '123456:demo',
    apiRoot: telegram.url,
    'bind.type': 'personality',
    'bind.name': 'writer',
  };
  writeFileSync(
    join(stateDir, 'config.yaml'),
    [
      ...Object.entries(bot).map(([key, value]) => `telegram.bots.0.${key}: ${value}\n`),
      `destinations.${DESTINATION}.to: telegram:${CHANNEL}\n`,
    ].join(''),
  );
  writeFileSync(join(stateDir, 'messaging.json'), JSON.stringify({ writer: [`telegram:${CHANNEL}`] }));
  initStateDir(stateDir);

  // Of the user's own set-up the demo takes only the model: never their Redis, and never their bots.
  const { modelFor } = loadConfig(stateDirOf(process.env), process.env);
  const opened = await openOutbox({ ETHOS_STATE_DIR: stateDir, PATH: process.env.PATH });
  cleanUps.push(() => opened.close());
  const config = { ...opened.config.current(), modelFor };
  const outbox = { store: opened.store, config: { ...opened.config, current: () => config } };

  const gateway = await startGateway(outbox, pino({ level: 'silent' }), ALL_ROLES, { host: '127.0.0.1', port: 0 });
  cleanUps.push(() => gateway.stop());
  const url = gateway.url as string;
  const person = apiFor(outbox, operator());
  const { key } = await person.createKey({ name: 'demo-agent', role: 'agent', personalities: ['writer'] });
  return { outbox, url, telegram, person, agent: httpApi({ url, key }) };
}

/** The real gateway in a throw-away state directory, with a stand-in for Telegram. */
export async function withSandbox(use: (sandbox: Sandbox) => Promise<void>): Promise<void> {
  const cleanUps: (() => unknown)[] = [];
  try {
    await use(await setUp(cleanUps));
  } finally {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  }
}
