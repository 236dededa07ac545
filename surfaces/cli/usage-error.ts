// Rewords commander's complaints about a command line, so that each says what to type.
import type { Command, CommanderError } from 'commander';
import { OutboxError } from '../../shared/errors.ts';

const REWORDINGS: [RegExp, string][] = [
  [/^missing required argument 'items?'/, 'An outbox item id is required.'],
  [/^missing required argument '(.*)'/, 'The <$1> is missing. --help shows where it goes.'],
  [/^required option '(.*)' not specified/, 'This command needs $1.'],
  [/^option '(\S+) (.*)' argument missing/, '$1 needs a value: $1 $2.'],
  [/^option '(\S+).*?' argument '(.*)' is invalid\. Allowed choices are (.*)\./s, '$1 takes one of $3; got "$2".'],
  [
    /^command-argument value '(.*)' is invalid for argument '(.*)'\. Allowed choices are (.*)\./s,
    'The <$2> must be one of $3; got "$1".',
  ],
  [/^too many arguments.*/s, 'There are too many arguments. Put a text of several words in quotes.'],
  [/^unknown option '(--?[a-z][a-z-]*)(?:=.*)?'$/s, 'This command has no flag $1. --help lists its flags.'],
  [/^unknown option '(--?[a-z][a-z-]*)(?:=.*)?'\n\((.*)\)$/s, 'This command has no flag $1. $2'],
  [/^unknown option.*/s, 'A text that starts with "-" is read as a flag. Put it last, after "--".'],
];

/** Each full command that ends in this word, such as `ethos outbox approve`. */
function commandsNamed(name: string, parent: Command, path = parent.name()): string[] {
  return parent.commands.flatMap((command) => {
    const full = `${path} ${command.name()}`;
    return command.name() === name ? [`\`${full}\``] : commandsNamed(name, command, full);
  });
}

function explain({ code, message }: CommanderError, root: Command): string {
  if (code.startsWith('commander.help')) return 'Name a subcommand; --help lists them.';
  const [, name, similar] = (code === 'commander.unknownCommand' && /'(.*)'(.*)/s.exec(message)) || [];
  if (name !== undefined) {
    const elsewhere = commandsNamed(name, root);
    return `Unknown subcommand: ${name}${elsewhere.length > 0 ? `\n(Did you mean ${elsewhere.join(' or ')}?)` : similar}`;
  }
  const complaint = message.replace(/^error: /, '');
  const rewording = REWORDINGS.find(([pattern]) => pattern.test(complaint));
  return rewording ? complaint.replace(...rewording) : complaint;
}

export function usageError(error: CommanderError, root: Command): OutboxError {
  return new OutboxError('INVALID_INPUT', explain(error, root));
}
