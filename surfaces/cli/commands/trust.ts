import { revealLine } from '../../../shared/text/invisible.ts';
import type { Commands } from '../command-groups.ts';
import { printing, shownTime, table } from '../output.ts';
import { withApi } from '../reach.ts';
import { addRuleCommands } from './gate-rules.ts';

/** What may go without a person: trusted scopes, ungated tools and rules. */
export const trustCommands: Commands = ({ root }) => {
  const trust = root.command('trust').description('Scopes that send without approval');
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

  const gate = root.command('gate').description('Which tool calls need approval');
  gate
    .command('list')
    .description('List the tools seen so far')
    .option('--personality <id>', "only this personality's")
    .action(
      printing(async (filter: { personality?: string }) => {
        const { gates } = await withApi((api) => api.gates(filter));
        const rows = gates.map(({ personality, tool, gated }) => [personality, tool, gated ? 'gated' : 'open']);
        return {
          json: { gates },
          text:
            rows.length > 0
              ? table(['PERSONALITY', 'TOOL', 'GATE'], rows)
              : 'No tool call has been seen. Every tool starts gated.',
        };
      }),
    );
  for (const [verb, gated, effect] of [
    ['lock', true, 'needs approval'],
    ['unlock', false, 'runs without approval'],
  ] as const) {
    gate
      .command(`${verb} <personality> <tool>`)
      .description(`From now on the tool ${effect}`)
      .action(
        printing(async (personality: string, tool: string) => ({
          json: await withApi((api) => api.setGate({ personality, tool, gated })),
          text: `For ${personality}, ${tool} ${effect}.`,
        })),
      );
  }
  addRuleCommands(gate);
};
