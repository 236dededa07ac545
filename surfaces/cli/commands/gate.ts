import type { Command } from 'commander';
import type { Input, OutboxApi, Output } from '../../../shared/api/schemas.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { previewLabel, previewSummary } from '../../../shared/rule-preview.ts';
import { accessChangeText } from '../access-change.ts';
import { durationInSeconds } from '../arguments.ts';
import { confirm, personsScreen } from '../ask.ts';
import type { Declare } from '../declare.ts';
import { asLines, printing, shownTime, table } from '../output.ts';
import { withApi } from '../reach.ts';

interface AddFlags {
  allow?: string;
  deny?: string;
  expires?: number;
  dryRun?: boolean;
  yes?: boolean;
}

function previewText({ calls }: Output<'previewRule'>): string {
  const rows = calls.map((call) => [call.id, previewLabel(call), call.summary]);
  return asLines(rows.length > 0 && table(['CALL', 'RULE', 'ARGUMENTS'], rows), previewSummary(calls));
}

/** A person at a terminal sees the matches and is asked. A script gets them with the saved rule. */
async function addRule(api: OutboxApi, terms: Input<'addRule'>, { dryRun, yes }: AddFlags) {
  const { personality, tool, when, effect } = terms;
  const preview = await api.previewRule({ personality, tool, when });
  if (dryRun) return { json: preview, text: `${previewText(preview)}\nNothing was saved.` };
  const screen = yes ? undefined : personsScreen();
  screen?.write(`${previewText(preview)}\n`);
  if (screen && !(await confirm(process.stdin, screen, `Save this ${effect} rule?`)))
    throw new OutboxError('CONFLICT', 'Nothing was saved.');
  const added = await api.addRule(terms);
  const saved = accessChangeText(`Added ${added.rule.id}: ${effect} ${tool} for ${personality} when ${when}`, added);
  return { json: { ...added, ...preview }, text: screen ? saved : `${previewText(preview)}\n${saved}` };
}

function addRuleCommands(gate: Command): void {
  const rule = gate.command('rule').description("Allow or deny a tool's calls by their arguments");
  rule
    .command('add <personality> <tool>')
    .description('Show which recent calls a rule matches, and save it')
    .option('--allow <when>', 'run a call without asking when this CEL holds, such as "args.cents <= 5000"')
    .option('--deny <when>', 'refuse a call when this CEL holds')
    .option('--expires <age>', 'end the rule after this long, such as 7d', durationInSeconds('--expires'))
    .option('--dry-run', 'only show the matches')
    .option('--yes', 'save it without asking')
    .action(
      printing(async (personality: string, tool: string, flags: AddFlags) => {
        const { allow, deny, expires: expiresInSeconds } = flags;
        const when = allow ?? deny;
        if (when === undefined || (allow !== undefined && deny !== undefined))
          throw new OutboxError(
            'INVALID_INPUT',
            'Give one of --allow and --deny, such as --allow "args.cents <= 5000".',
          );
        const effect = allow === undefined ? 'deny' : 'allow';
        return withApi((api) => addRule(api, { personality, tool, effect, when, expiresInSeconds }, flags));
      }),
    );
  rule
    .command('list')
    .description('List the rules in force')
    .option('--personality <id>', "only this personality's")
    .action(
      printing(async (filter: { personality?: string }) => {
        const { rules } = await withApi((api) => api.rules(filter));
        const rows = rules.map(({ id, personality, tool, effect, expiresAt, when }) => [
          ...[id, personality, tool, effect],
          ...[expiresAt ? shownTime(expiresAt) : 'never', when],
        ]);
        const header = ['RULE', 'PERSONALITY', 'TOOL', 'EFFECT', 'EXPIRES', 'WHEN'];
        return { json: { rules }, text: table(header, rows, 'There are no rules.') };
      }),
    );
  rule
    .command('remove <rule>')
    .description('Remove a rule, by its id')
    .action(
      printing(async (id: string) => ({
        json: await withApi((api) => api.removeRule({ rule: id })),
        text: `Removed ${id}.`,
      })),
    );
}

export const gateCommands: Declare = (gate) => {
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
          text: table(['PERSONALITY', 'TOOL', 'GATE'], rows, 'No tool call has been seen. Every tool starts gated.'),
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
        printing(async (personality: string, tool: string) => {
          const set = await withApi((api) => api.setGate({ personality, tool, gated }));
          return { json: set, text: accessChangeText(`For ${personality}, ${tool} ${effect}.`, set) };
        }),
      );
  }
  addRuleCommands(gate);
};
