import { Option } from 'commander';
import type { Output } from '../../../shared/api/schemas.ts';
import { SECOND } from '../../../shared/limits.ts';
import { KEY_ROLES, type KeyRole } from '../../../shared/principal.ts';
import { accessChangeText, warningLines } from '../access-change.ts';
import { durationInSeconds, names } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { printing, printNote, shownTime, table } from '../output.ts';
import { withApi } from '../reach.ts';

interface CreateOptions {
  role: KeyRole;
  personality?: string[];
  person?: string;
  expires?: number;
}

async function create(name: string, { role, personality, person, expires }: CreateOptions) {
  const created = await withApi((api) =>
    api.createKey({ name, role, personalities: personality, person, expiresInSeconds: expires }),
  );
  // In a pipe it is the key alone, for `ETHOS_KEY=$(ethos key create …)`.
  warningLines(created.warnings).forEach(printNote);
  const expiry = expires ? ` It expires at ${shownTime(Date.now() + expires * SECOND)}.` : '';
  const advice = process.stdout.isTTY ? `\nKeep it now: only its hash is stored.${expiry}` : '';
  return { json: created, text: created.key + advice };
}

function keyTable(keys: Output<'keys'>['keys']): string {
  const rows = keys.map(({ name, role, personalities, createdAt, person, expiresAt, usedAt }) => [
    name,
    role,
    personalities ? personalities.join(',') || 'none' : 'all',
    shownTime(createdAt),
    person ?? '-',
    expiresAt ? shownTime(expiresAt) + (expiresAt <= Date.now() ? ' (expired)' : '') : '-',
    usedAt ? shownTime(usedAt) : '-',
  ]);
  return table(
    ['NAME', 'ROLE', 'PERSONALITIES', 'CREATED', 'PERSON', 'EXPIRES', 'LAST USED'],
    rows,
    'There are no keys.',
  );
}

export const keyCommands: Declare = (key) => {
  key
    .command('create <name>')
    .description('Create a key and print it, once')
    .addOption(new Option('--role <role>', 'what it may do').choices(KEY_ROLES).makeOptionMandatory())
    .option('--personality <id>', "an agent's personality, or those that a host or approver is limited to", names)
    .option('--person <name>', 'the person whose way in it is')
    .option('--expires <age>', 'how long it works, such as 90d', durationInSeconds('--expires'))
    .action(printing(create));
  key
    .command('list')
    .description('List the keys')
    .action(
      printing(async () => {
        const { keys } = await withApi((api) => api.keys({}));
        return { json: { keys }, text: keyTable(keys) };
      }),
    );
  key
    .command('revoke <name>')
    .description('Revoke a key, at once on every host')
    .action(
      printing(async (name: string) => {
        const revoked = await withApi((api) => api.revokeKey({ name }));
        return { json: revoked, text: accessChangeText(`revoked the key ${name}.`, revoked) };
      }),
    );
};
