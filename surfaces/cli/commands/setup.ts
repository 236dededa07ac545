import { Option } from 'commander';
import { DEFAULT_PORT } from '../../client/connection.ts';
import type { Declare } from '../declare.ts';
import { printing, wantsJson } from '../output.ts';
import { SETUP_PLATFORMS, type SetupFlags } from '../setup/flags.ts';
import { portNumber } from './gateway.ts';

export const setupCommand: Declare = (command) => {
  command
    .addOption(new Option('--platform <name>', 'where to post').choices(SETUP_PLATFORMS))
    .option('--token-file <file>', "a file that holds the bot's token")
    .option('--app-token-file <file>', "a file that holds Slack's app-level token")
    .option('--api-url <url>', "replaces the platform's base URL")
    .option('--personality <id>', 'whom the bot posts for; writer by default')
    .option('--owner <user id>', 'who approves, in place of pairing')
    .option('--chat <id>', 'the chat or channel to post to')
    .option('--name <name>', 'what agents call that destination')
    .option('--reviewer <provider>', "the provider of the reviewer's model")
    .option('--model <name>', "the reviewer's model")
    .option('--model-key-file <file>', "a file that holds the provider's key")
    .option('--retention-days <n>', 'delete finished items after this many days')
    .option('--port <n>', 'the port of the API and the pane', portNumber('--port'), DEFAULT_PORT)
    .action(async function (flags: SetupFlags) {
      if (process.stdin.isTTY && process.stdout.isTTY && !wantsJson(this)) {
        return (await import('../setup/at-terminal.ts')).setUpAtTerminal(flags);
      }
      await printing((await import('../setup/from-flags.ts')).setUpFromFlags).call(this, flags);
    });
};
