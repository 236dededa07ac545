import { revealLine } from '../../../shared/text/invisible.ts';
import type { Declare } from '../declare.ts';
import { printing, shownTime, table } from '../output.ts';
import { withApi } from '../reach.ts';

export const trustCommands: Declare = (trust) => {
  trust
    .command('list')
    .description('List the trusted scopes')
    .option('--personality <id>', "only this personality's")
    .action(
      printing(async (filter: { personality?: string }) => {
        const { scopes } = await withApi((api) => api.trust(filter));
        const rows = scopes.map(({ scope, by, at, expiresAt }) => [
          scope,
          by,
          shownTime(at),
          expiresAt ? shownTime(expiresAt) : '',
        ]);
        return {
          json: { scopes },
          text: rows.length > 0 ? table(['SCOPE', 'PROMOTED BY', 'SINCE', 'UNTIL'], rows) : 'No scope is trusted.',
        };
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
