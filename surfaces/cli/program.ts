import { Command, CommanderError } from 'commander';
import { VERSION } from '../../shared/package-path.ts';
import { addCommands } from './command-table.ts';

/** Commands that take the start of an id have this as their first argument: `<item>` or `<items...>`. */
const takesItems = ({ registeredArguments: [first] }: Command) => /^items?$/.test(first?.name() ?? '');

function rootCommand(json: boolean): Command {
  const write = (text: string) => void (json || process.stdout.write(text));
  return (
    new Command('ethos')
      .description('An approval outbox: an agent drafts, a person approves one exact text, and the bound bot posts it.')
      // No -V: commander looks for a global flag everywhere, and would find that one in --reason "-Very wrong".
      .version(VERSION, '--version')
      .option('--json', 'print the result as one line of JSON')
      .configureHelp({ showGlobalOptions: true })
      .configureOutput({ writeOut: write, writeErr: write, outputError: () => {} })
      .hook('preAction', async (_root, command) => {
        if (takesItems(command)) await (await import('./id-prefix.ts')).expandIdPrefixes(command);
      })
      .exitOverride()
  );
}

export async function runProgram(argv: string[]): Promise<void> {
  const words = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined);
  const json = words.includes('--json');
  const fail = async (error: unknown) => (await import('./output.ts')).printFailure(error, json);
  try {
    const root = await addCommands(rootCommand(json), words);
    root.command('__complete [words...]', { hidden: true }).action(async (typed: string[]) => {
      (await import('./commands/completion.ts')).complete(await addCommands(rootCommand(json), typed), typed);
    });
    await root.parseAsync(argv, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) return fail(error);
    if (error.code === 'commander.version' && json) console.log(JSON.stringify({ ok: true, version: error.message }));
    else if (json || !/^commander\.(help|version)/.test(error.code))
      await fail((await import('./usage-error.ts')).usageError(error, await addCommands(rootCommand(json))));
  }
}
