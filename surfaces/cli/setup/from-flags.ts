// Setup in a script: it writes the files and makes the key, and starts nothing.
import { reveal } from '../../../shared/text/invisible.ts';
import { LOOPBACK } from '../commands/gateway.ts';
import type { Result } from '../output.ts';
import { withOutbox } from '../reach.ts';
import { agentKey } from './agent-key.ts';
import { configure } from './configure.ts';
import { type Dialogue, missingFlag } from './dialogue.ts';
import { portFlag, type SetupFlags } from './flags.ts';

export async function setUpFromFlags(flags: SetupFlags): Promise<Result> {
  const lines: string[] = [];
  const say = (text: string) => void lines.push(reveal(text));
  const dialogue: Dialogue = {
    ask: ({ flag }) => Promise.reject(missingFlag(flag)),
    choose: (flag) => Promise.reject(missingFlag(flag)),
    offer: async () => [],
    say,
    warn: say,
  };
  const { personality, bot, name, chatId } = await configure(dialogue, flags);
  const url = `http://${LOOPBACK}:${flags.port}`;
  const { key, text } = await withOutbox((outbox) => agentKey(outbox, personality, url));
  const port = portFlag(flags.port);
  return {
    json: { personality, bot: bot.key, name, to: `${bot.platform}:${chatId}`, key },
    text: [...lines, text, '', `Next: ethos service install${port}, or ethos gateway start${port}`].join('\n'),
  };
}
