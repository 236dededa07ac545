import type { Output } from '../../../shared/api/schemas.ts';
import { destinationHeading } from '../../../shared/describe.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import type { Declare } from '../declare.ts';
import { printing, shownTime, table } from '../output.ts';
import { withApi } from '../reach.ts';

/** A person reads the destination's name first. A script finds the scope there, and the name last. */
function scopeTable(scopes: Output<'trust'>['scopes']): string {
  const arrange = (name: string, rest: string[]) => (process.stdout.isTTY ? [name, ...rest] : [...rest, name]);
  const rows = scopes.map(({ scope, by, at, expiresAt, ...label }) =>
    arrange(destinationHeading(label) || '-', [scope, by, shownTime(at), expiresAt ? shownTime(expiresAt) : '-']),
  );
  return table(arrange('DESTINATION', ['SCOPE', 'PROMOTED BY', 'SINCE', 'UNTIL']), rows, 'No scope is trusted.');
}

export const trustCommands: Declare = (trust) => {
  trust
    .command('list')
    .description('List the trusted scopes')
    .option('--personality <id>', "only this personality's")
    .action(
      printing(async (filter: { personality?: string }) => {
        const { scopes } = await withApi((api) => api.trust(filter));
        return { json: { scopes }, text: scopeTable(scopes) };
      }),
    );
  trust
    .command('revoke <scope>')
    .description('Put a scope back behind approval; quote it, since it holds "|"')
    .action(
      printing(async (scope: string) => ({
        json: await withApi((api) => api.revokeTrust({ scope })),
        text: `${revealLine(scope)} needs approval again.`,
      })),
    );
};
