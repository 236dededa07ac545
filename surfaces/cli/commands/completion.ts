// The shell's script only passes on the words typed so far, so it stays right when an upgrade adds commands.
import { Argument, type Command } from 'commander';
import type { Declare } from '../declare.ts';
import { printing } from '../output.ts';

/** Where nothing is offered, each shell completes a file name. */
const SCRIPTS = {
  bash: `_ethos() {
  COMPREPLY=($(ethos __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _ethos ethos`,
  zsh: `_ethos() {
  local -a offered=($(ethos __complete -- "\${(@)words[2,CURRENT]}" 2>/dev/null))
  if (( $#offered )); then compadd -a offered; else compset -P 1 '--*='; _files; fi
}
(( $+functions[compdef] )) || { autoload -Uz compinit && compinit; }
compdef _ethos ethos`,
  fish: `function __ethos_offered
  set -l current (commandline -ct)
  ethos __complete -- (commandline -opc)[2..] "$current" 2>/dev/null; or __fish_complete_path "$current"
end
complete -c ethos -f -a '(__ethos_offered)'`,
};

/** The subcommands, flags or fixed values that may follow these words. */
function wordsAfter(root: Command, typed: string[], wantsFlag: boolean): string[] {
  const help = root.createHelp();
  help.showGlobalOptions = true;
  let command = root;
  let position = 0;
  for (let index = 0; index < typed.length; index++) {
    const word = typed[index] as string;
    const option = command.options.find(({ long }) => long === word);
    const subcommand = command.commands.find((one) => one.name() === word);
    if (word === '--') return [];
    if (option?.required && ++index === typed.length) return option.argChoices ?? [];
    if (subcommand) command = subcommand;
    else if (!word.startsWith('-') && !(word === 'help' && command.commands.length > 0)) position++;
  }
  if (wantsFlag)
    return [...help.visibleOptions(command), ...help.visibleGlobalOptions(command)].flatMap(({ long }) => long ?? []);
  const subcommands = position === 0 ? help.visibleCommands(command).map((one) => one.name()) : [];
  return [...subcommands, ...(command.registeredArguments[position]?.argChoices ?? [])];
}

export const completionCommand: Declare = (command) => {
  command
    .addArgument(new Argument('<shell>', 'your shell').choices(Object.keys(SCRIPTS)))
    .addHelpText(
      'after',
      '\nIn ~/.bashrc:    eval "$(ethos completion bash)"\nIn ~/.zshrc:     eval "$(ethos completion zsh)"\nIn config.fish:  ethos completion fish | source',
    )
    .action(
      printing(async (shell: keyof typeof SCRIPTS) => ({ json: { script: SCRIPTS[shell] }, text: SCRIPTS[shell] })),
    );
};

/** Answers the script. `root` must have the commands that `words` names. */
export function complete(root: Command, words: string[]): void {
  // In `--order=new`, bash passes "=" as a word and replaces what follows it. Zsh and fish pass and replace the whole.
  const [, flag, current = ''] = /^(?:(--[^=]+)?=)?(.*)/s.exec(words.at(-1) ?? '') ?? [];
  const typed = words.slice(0, -1).filter((word) => word !== '=');
  const offered = wordsAfter(root, flag ? [...typed, flag] : typed, current.startsWith('-'))
    .filter((word) => word.startsWith(current))
    .map((word) => (flag ? `${flag}=${word}` : word));
  if (offered.length > 0) process.stdout.write(`${offered.join('\n')}\n`);
  else process.exitCode = 1;
}
