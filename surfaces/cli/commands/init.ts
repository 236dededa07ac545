import { stateDirOf } from '../../../shared/config/state-dir.ts';
import type { Declare } from '../declare.ts';
import { printing } from '../output.ts';

const NEXT = `Next, run ethos setup, which asks for the rest. Or by hand:
  1. Add a bot and its token to config.yaml, and its targets to messaging.json.
     A Telegram bot that carries approval cards must be this outbox's alone: polling it cuts off any other program.
  2. ethos doctor
  3. ethos gateway start
  4. ethos key create my-agent --role agent --personality writer`;

export const initCommand: Declare = (command) => {
  command.action(
    printing(async () => {
      const { initStateDir } = await import('../../../infra/starter/init-state-dir.ts');
      const stateDir = stateDirOf(process.env);
      const { created, kept } = initStateDir(stateDir);
      const lines = [...created.map((entry) => `  created  ${entry}`), ...kept.map((entry) => `  kept     ${entry}`)];
      return { json: { stateDir, created, kept }, text: [stateDir, ...lines, '', NEXT].join('\n') };
    }),
  );
};
