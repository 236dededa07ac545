import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { apiFor } from '../../../queues/api.ts';
import type { Outbox } from '../../../queues/outbox.ts';
import { cardBotFor } from '../../../shared/approvers.ts';
import { messageOf, OutboxError } from '../../../shared/errors.ts';
import { type Gateway, startGateway } from '../../gateway/gateway.ts';
import { ALL_ROLES } from '../../gateway/roles.ts';
import { LOOPBACK } from '../commands/gateway.ts';
import { gatewayOnThisMachine, loginLink, operatorCode } from '../login-link.ts';
import { isPortInUse } from '../ports.ts';
import { operator } from '../reach.ts';
import { agentKey } from './agent-key.ts';
import type { Dialogue } from './dialogue.ts';
import { portFlag } from './flags.ts';
import type { Destination } from './plan.ts';

const TEST_POST = 'Hello from ethos-outbox. A person approved this test post.';
const LOOK_EVERY_MS = 250;
const UNDER_WAY = ['awaiting_review', 'awaiting_approval', 'approved', 'sending'];

interface Run {
  dialogue: Dialogue;
  port: number;
  stopped: Promise<void>;
}

async function choosePort({ dialogue, port }: Run): Promise<number> {
  if (!(await isPortInUse(LOOPBACK, port))) return port;
  const chosen = await dialogue.ask({
    flag: '--port',
    message: `Another program uses port ${port}. Which port should the gateway use?`,
    suggestion: String(port + 1),
    async problem(typed) {
      if (!/^[1-9]\d*$/.test(typed) || Number(typed) > 65_535) return 'Give a number from 1 to 65535.';
      return (await isPortInUse(LOOPBACK, Number(typed))) ? 'That one is in use too.' : undefined;
    },
  });
  return Number(chosen);
}

async function startHere(outbox: Outbox, dialogue: Dialogue, port: number): Promise<Gateway> {
  function write(line: string): void {
    const { msg, cause } = JSON.parse(line);
    dialogue.warn(cause ? `${msg}: ${cause}` : msg);
  }
  return startGateway(outbox, pino({ level: 'warn' }, { write }), ALL_ROLES, { host: LOOPBACK, port }).catch(
    (cause) => {
      const fix = 'The config is saved. To go on, run ethos setup again.';
      throw new OutboxError('UNAVAILABLE', `The gateway did not start: ${messageOf(cause)}\n${fix}`, { cause });
    },
  );
}

/** Proposes a draft as the agent would, and reports what becomes of it. */
async function tryDraft(outbox: Outbox, { personality, bot, name }: Destination, url: string, dialogue: Dialogue) {
  const agent = apiFor(outbox, { name: operator().name, role: 'agent', personalities: [personality] });
  const draft = { to: name, bot: bot.key, body: TEST_POST };
  const { action, message } = await agent.check(draft);
  if (action !== 'queue') {
    const why = action === 'direct' ? `a post by ${personality} to ${name} needs no approval.` : message;
    return dialogue.warn(`There is no test draft: ${why}`);
  }
  let shown = await agent.propose(draft);
  const where = cardBotFor(outbox.config.current(), shown.item)
    ? 'is on its way to your phone. Tap "Approve & send"'
    : `waits in the pane. Open ${loginLink(await operatorCode(outbox), url)} and approve it`;
  dialogue.say(`A test draft ${where} to post it to ${name}, or reject it.`);
  while (UNDER_WAY.includes(shown.item.state)) {
    if (dialogue.cancelled?.aborted) return;
    await sleep(LOOK_EVERY_MS);
    shown = await agent.show({ id: shown.item.id });
  }
  dialogue.say(shown.message);
}

/** Uses the gateway that runs on this machine, or else runs one until Ctrl-C. */
export async function runFirstPost(outbox: Outbox, destination: Destination, run: Run): Promise<void> {
  const { dialogue, stopped } = run;
  const running = await gatewayOnThisMachine(outbox);
  const gateway = running ? undefined : await startHere(outbox, dialogue, await choosePort(run));
  try {
    const url = running ?? (gateway?.url as string);
    // Printed outside the prompts' frame, so that the block can be copied whole.
    process.stdout.write(`\n${(await agentKey(outbox, destination.personality, url)).text}\n\n`);
    await tryDraft(outbox, destination, url, dialogue);
    if (!gateway) return;
    const install = `ethos service install${portFlag(Number(new URL(url).port))}`;
    dialogue.say(`The gateway runs at ${url} until you press Ctrl-C.\nTo keep it running after that: ${install}`);
    await stopped;
  } finally {
    await gateway?.stop();
  }
}
