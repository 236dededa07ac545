// Each file in commands/ declares its commands and imports what they need only when one runs, so `--help` is quick.
import { Command, CommanderError } from 'commander';
import { VERSION } from '../../shared/package-path.ts';
import type { Commands } from './command-groups.ts';
import { amendCommands } from './commands/amend.ts';
import { auditCommands } from './commands/audit.ts';
import { auditChainCommands } from './commands/audit-chain.ts';
import { backupCommands } from './commands/backup.ts';
import { completionCommands } from './commands/completion.ts';
import { decisionCommands } from './commands/decisions.ts';
import { demoCommand } from './commands/demo.ts';
import { doctorCommand } from './commands/doctor.ts';
import { fleetCommands } from './commands/fleet.ts';
import { gatewayCommands } from './commands/gateway.ts';
import { initCommand } from './commands/init.ts';
import { intakeCommands } from './commands/intake.ts';
import { keyCommands } from './commands/key.ts';
import { loginCommands } from './commands/login.ts';
import { mcpCommands } from './commands/mcp.ts';
import { outboxCommands } from './commands/outbox.ts';
import { pairCommand } from './commands/pair.ts';
import { peopleCommands } from './commands/people.ts';
import { personalityCommands } from './commands/personality.ts';
import { reviewCommand } from './commands/review.ts';
import { sendCommand } from './commands/send.ts';
import { serviceCommands } from './commands/service.ts';
import { setupCommand } from './commands/setup.ts';
import { trustCommands } from './commands/trust.ts';
import { groupHelp, OUTBOX_TASKS, ROOT_TASKS } from './help-groups.ts';
import { expandIdPrefixes } from './id-prefix.ts';
import { printFailure } from './output.ts';
import { usageError } from './usage-error.ts';

const COMMANDS: Commands[] = [
  setupCommand,
  initCommand,
  demoCommand,
  gatewayCommands,
  serviceCommands,
  sendCommand,
  outboxCommands,
  decisionCommands,
  amendCommands,
  auditCommands,
  fleetCommands,
  trustCommands,
  personalityCommands,
  peopleCommands,
  keyCommands,
  intakeCommands,
  reviewCommand,
  doctorCommand,
  auditChainCommands,
  completionCommands,
  mcpCommands,
  backupCommands,
  loginCommands,
  pairCommand,
];

export async function runProgram(argv: string[]): Promise<void> {
  const json = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
  const write = (text: string) => void (json || process.stdout.write(text));
  const root = new Command('ethos')
    .description('An approval outbox: an agent drafts, a person approves one exact text, and the bound bot posts it.')
    // No -V: commander looks for a global flag everywhere, and would find that one in --reason "-Very wrong".
    .version(VERSION, '--version')
    .option('--json', 'print the result as one line of JSON')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ writeOut: write, writeErr: write, outputError: () => {} })
    .hook('preAction', (_root, command) => expandIdPrefixes(command))
    .exitOverride();
  const groups = {
    root,
    outbox: root.command('outbox').description('Read drafts and decide on them'),
    audit: root.command('audit').description('Read the audit log'),
  };
  for (const declare of COMMANDS) declare(groups);
  groupHelp(root, ROOT_TASKS);
  groupHelp(groups.outbox, OUTBOX_TASKS);

  try {
    await root.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) return printFailure(error, json);
    if (error.code === 'commander.version' && json) console.log(JSON.stringify({ ok: true, version: error.message }));
    else if (json || !/^commander\.(help|version)/.test(error.code)) printFailure(usageError(error, root), json);
  }
}
