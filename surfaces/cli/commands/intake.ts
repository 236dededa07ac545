import { revealLine } from '../../../shared/text/invisible.ts';
import { names } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { printing, shownTime, table } from '../output.ts';
import { withApi } from '../reach.ts';

const ADVICE =
  "\nPut the gateway's address before it, and give that to the program as its webhook URL." +
  '\nKeep it now: only its hash is stored.';

export const intakeCommands: Declare = (intake) => {
  intake
    .command('create <name>')
    .description('Create an address and print its path, once')
    .requiredOption('--personality <id>', 'whose drafts they are')
    .requiredOption('--to <destination>', "a destination's name or platform:target; repeat it for several", names)
    .option('--bot <key>', 'which bound bot sends them, when there are several')
    .action(
      printing(async (name: string, { personality, to, bot }: { personality: string; to: string[]; bot?: string }) => {
        const created = await withApi((api) => api.createIntake({ name, personality, to, bot }));
        return { json: created, text: created.path + (process.stdout.isTTY ? ADVICE : '') };
      }),
    );
  intake
    .command('list')
    .description('List the addresses')
    .action(
      printing(async () => {
        const { intakes } = await withApi((api) => api.intakes({}));
        const rows = intakes.map((one) => [one.name, one.personality, one.to.join(', '), shownTime(one.createdAt)]);
        const headings = ['NAME', 'PERSONALITY', 'TO', 'CREATED'];
        return { json: { intakes }, text: table(headings, rows, 'There are no intake addresses.') };
      }),
    );
  intake
    .command('revoke <name>')
    .description('Revoke an address, at once on every host')
    .action(
      printing(async (name: string) => ({
        json: await withApi((api) => api.revokeIntake({ name })),
        text: `revoked the intake address ${revealLine(name)}.`,
      })),
    );
};
