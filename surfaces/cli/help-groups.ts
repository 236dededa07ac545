import type { Command } from 'commander';

type Tasks = Record<string, string[]>;

export const ROOT_TASKS: Tasks = {
  'Get started:': ['demo', 'setup', 'init', 'pair', 'doctor'],
  'Read and decide:': ['outbox', 'login', 'logout', 'audit'],
  'Connect an agent:': ['key', 'send', 'mcp', 'intake'],
  'Set the rules:': ['personality', 'people', 'trust', 'gate'],
  'Run it:': ['gateway', 'boot', 'serve', 'service', 'status', 'pause', 'resume', 'incident'],
};

export const OUTBOX_TASKS: Tasks = {
  'Read:': ['list', 'show', 'search', 'destinations'],
  'Decide:': ['review', 'approve', 'reject', 'reject-all', 'request-change', 'hold', 'revoke'],
  'Write:': ['compose', 'edit', 'schedule'],
  'Put right:': ['retry', 'resolve', 'correct', 'unsend'],
  'Look after the store:': ['export', 'import', 'prune'],
};

/** Lists the subcommands under these headings, in this order. One that no task names comes last. */
export function groupHelp(parent: Command, tasks: Tasks): void {
  const order = Object.values(tasks).flat();
  const place = (command: Command) => (order.includes(command.name()) ? order.indexOf(command.name()) : order.length);
  // Commander orders the headings, and the lines under them, as this array does.
  (parent.commands as Command[]).sort((a, b) => place(a) - place(b));
  for (const command of parent.commands)
    command.helpGroup(Object.keys(tasks).find((task) => tasks[task]?.includes(command.name())) ?? 'Other:');
  parent.commandsGroup('Other:').helpCommand(true);
}
