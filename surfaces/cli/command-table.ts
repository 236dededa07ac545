// The commands by task, as `--help` lists them. A file in commands/ is loaded only when the command line names it.
import type { Command } from 'commander';
import type { Declare } from './declare.ts';

type Load = () => Promise<Declare>;

const gateway = () => import('./commands/gateway.ts');
const fleet = () => import('./commands/fleet.ts');
const login = () => import('./commands/login.ts');
const send = () => import('./commands/send.ts');

const reading: Load = async () => (await import('./commands/outbox.ts')).readingCommands;
const review: Load = async () => (await import('./commands/review.ts')).reviewCommand;
const decisions: Load = async () => (await import('./commands/decisions.ts')).decisionCommands;
const writing: Load = async () => (await send()).writingCommands;
const amend: Load = async () => (await import('./commands/amend.ts')).amendCommands;
const backup: Load = async () => (await import('./commands/backup.ts')).backupCommands;

/** Each subcommand of `ethos outbox`, with the function that adds it. */
const OUTBOX_TASKS: Record<string, Record<string, Load>> = {
  'Read:': { list: reading, show: reading, search: reading, destinations: writing },
  'Decide:': {
    review,
    approve: decisions,
    reject: decisions,
    'reject-all': decisions,
    'request-change': decisions,
    hold: decisions,
    revoke: decisions,
  },
  'Write:': { compose: writing, edit: decisions, schedule: decisions },
  'Put right:': { retry: decisions, resolve: decisions, correct: amend, unsend: amend },
  'Look after the store:': { export: backup, import: backup, prune: backup },
};

async function outbox(subcommand: string | undefined): Promise<Declare> {
  const all = Object.entries(OUTBOX_TASKS).flatMap(([task, loads]) =>
    Object.entries(loads).map(([name, load]) => ({ task, name, load })),
  );
  const named = all.filter(({ name }) => name === subcommand);
  const declarations = new Set(await Promise.all((named.length > 0 ? named : all).map(({ load }) => load())));
  return (parent) => {
    for (const declare of declarations) declare(parent);
    const place = (command: Command) => all.findIndex(({ name }) => name === command.name());
    // Commander orders the headings, and the lines under them, as this array does.
    (parent.commands as Command[]).sort((a, b) => place(a) - place(b));
    for (const command of parent.commands) command.helpGroup(all[place(command)]?.task ?? 'Other:');
    parent.commandsGroup('Other:').helpCommand(true);
  };
}

type Entry = [description: string, load: (subcommand: string | undefined) => Promise<Declare>];

const TASKS: Record<string, Record<string, Entry>> = {
  'Get started:': {
    demo: [
      'Walk one draft from proposal to post, with no token',
      async () => (await import('./commands/demo.ts')).demoCommand,
    ],
    setup: [
      'Add a bot and a destination, and approve a first post. Each flag answers a question',
      async () => (await import('./commands/setup.ts')).setupCommand,
    ],
    init: [
      'Write a starter config; nothing is overwritten',
      async () => (await import('./commands/init.ts')).initCommand,
    ],
    pair: [
      'Find a user id from a one-time code sent to the bot, and link it to a person or print it as a config line',
      async () => (await import('./commands/pair.ts')).pairCommand,
    ],
    doctor: [
      'Check the config, Redis, the bots and the fleet, and list what is not gated. Posts nothing',
      async () => (await import('./commands/doctor.ts')).doctorCommand,
    ],
  },
  'Read and decide:': {
    outbox: ['Read drafts and decide on them', outbox],
    login: ['Print a one-time link that signs in to the web pane', async () => (await login()).loginCommand],
    logout: ['Sign every browser out of the web pane', async () => (await login()).logoutCommand],
    audit: ['Read the audit log', async () => (await import('./commands/audit.ts')).auditCommands],
  },
  'Connect an agent:': {
    key: ['Keys for the HTTP API', async () => (await import('./commands/key.ts')).keyCommands],
    send: [
      'Propose a message through the HTTP API; the text is standard input if absent',
      async () => (await send()).sendCommand,
    ],
    mcp: [
      "Serve the outbox's tools over MCP on stdio, through ETHOS_URL and ETHOS_KEY",
      async () => (await import('./commands/mcp.ts')).mcpCommands,
    ],
    intake: [
      'Addresses that take Slack and Discord webhook payloads as drafts',
      async () => (await import('./commands/intake.ts')).intakeCommands,
    ],
  },
  'Set the rules:': {
    personality: [
      'Personalities and their outbound policy',
      async () => (await import('./commands/personality.ts')).personalityCommands,
    ],
    people: ['Who may decide', async () => (await import('./commands/people.ts')).peopleCommands],
    trust: ['Scopes that send without approval', async () => (await import('./commands/trust.ts')).trustCommands],
    gate: ['Which tool calls need approval', async () => (await import('./commands/gate.ts')).gateCommands],
  },
  'Run it:': {
    gateway: ['Run the outbox', async () => (await gateway()).gatewayCommands],
    boot: ['The same as `gateway start`', async () => (await gateway()).bootCommand],
    serve: ['Run the roles that need no bot token', async () => (await gateway()).serveCommand],
    service: [
      'Keep the gateway running, with systemd or launchd',
      async () => (await import('./commands/service.ts')).serviceCommands,
    ],
    status: ['Show hosts, bots and backlog', async () => (await fleet()).statusCommand],
    pause: ['Stop publishing, on every host', async () => (await fleet()).pauseCommand],
    resume: ['Lift a pause', async () => (await fleet()).resumeCommand],
    incident: [
      "Pause an item's route, tell the owner, and print its redacted record as JSON",
      async () => (await fleet()).incidentCommand,
    ],
  },
  'Other:': {
    completion: [
      'Print the script that makes Tab complete commands and flags',
      async () => (await import('./commands/completion.ts')).completionCommand,
    ],
    precompile: [
      'Make commands start sooner for users who cannot write to this install',
      async () => (await import('./commands/precompile.ts')).precompileCommand,
    ],
  },
};

/** Adds every command by name, and the rest of each one that `words` names. With no `words`, the rest of them all. */
export async function addCommands(root: Command, words?: string[]): Promise<Command> {
  for (const [task, entries] of Object.entries(TASKS)) {
    root.commandsGroup(task);
    for (const [name, [description, load]] of Object.entries(entries)) {
      const command = root.command(name).description(description);
      if (!words || words.includes(name)) (await load(words?.[words.indexOf(name) + 1]))(command);
    }
  }
  return root.helpCommand(true);
}
