import { Option } from 'commander';
import { KEY_ROLES, type KeyRole } from '../../../shared/principal.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { names } from '../arguments.ts';
import type { Commands } from '../command-groups.ts';
import { isoTime, printing, table } from '../output.ts';
import { withApi } from '../reach.ts';

export const keyCommands: Commands = ({ root }) => {
  const key = root.command('key').description('Keys for the HTTP API');
  key
    .command('create <name>')
    .description('Create a key and print it, once')
    .addOption(new Option('--role <role>', 'what it may do').choices(KEY_ROLES).makeOptionMandatory())
    .option('--personality <id>', "an agent's personality, or those that a host or approver is limited to", names)
    .action(
      printing(async (name: string, { role, personality }: { role: KeyRole; personality?: string[] }) => {
        const created = await withApi((api) => api.createKey({ name, role, personalities: personality }));
        // In a pipe it is the key alone, for `ETHOS_KEY=$(ethos key create …)`.
        const advice = process.stdout.isTTY ? '\nKeep it now: only its hash is stored.' : '';
        return { json: created, text: created.key + advice };
      }),
    );
  key
    .command('list')
    .description('List the keys')
    .action(
      printing(async () => {
        const { keys } = await withApi((api) => api.keys({}));
        const rows = keys.map(({ name, role, personalities, createdAt }) => [
          name,
          role,
          personalities?.join(',') ?? 'all',
          isoTime(createdAt),
        ]);
        return {
          json: { keys },
          text: rows.length > 0 ? table(['NAME', 'ROLE', 'PERSONALITIES', 'CREATED'], rows) : 'There are no keys.',
        };
      }),
    );
  key
    .command('revoke <name>')
    .description('Revoke a key, at once on every host')
    .action(
      printing(async (name: string) => ({
        json: await withApi((api) => api.revokeKey({ name })),
        text: `revoked the key ${revealLine(name)}.`,
      })),
    );
};
