import type { Command } from 'commander';
import { OutboxError } from '../../../shared/errors.ts';
import type { Declare } from '../declare.ts';
import { printing, wantsJson } from '../output.ts';
import { withApi } from '../reach.ts';
import type { Scope } from '../review/triage.ts';

export const reviewCommand: Declare = (outbox) => {
  outbox
    .command('review')
    .description('Step through failed, unconfirmed and waiting items, deciding each with one key')
    .option('--personality <id>', 'only this personality')
    .option('--all', 'also items with the reviewer, returned to the agent, or approved and not yet claimed')
    .action(
      printing(async (scope: Scope, command: Command) => {
        const terminal = { input: process.stdin, output: wantsJson(command) ? process.stderr : process.stdout };
        if (!terminal.input.isTTY || !terminal.output.isTTY) {
          const fix = 'In a script, use `ethos outbox list`, `show` and `approve`.';
          throw new OutboxError('INVALID_INPUT', `review needs a terminal, so that a person sees each draft. ${fix}`);
        }
        const { triage } = await import('../review/triage.ts');
        const tally = await withApi((api) => triage(api, terminal, scope), 'decide');
        const counts = Object.entries(tally).map(([end, count]) => `${count} ${end}`);
        return { json: { tally }, text: counts.length > 0 ? `\nDone: ${counts.join(', ')}.` : 'Nothing was decided.' };
      }),
    );
};
