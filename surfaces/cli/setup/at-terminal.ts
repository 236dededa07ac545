import * as prompts from '@clack/prompts';
import { reveal, revealLine } from '../../../shared/text/invisible.ts';
import { withOutbox } from '../reach.ts';
import { stopRequested } from '../shutdown.ts';
import { configure } from './configure.ts';
import type { Choice, Dialogue } from './dialogue.ts';
import { runFirstPost } from './first-post.ts';
import type { SetupFlags } from './flags.ts';

/** More choices than this are searched by typing. */
const LONG_LIST = 10;

function terminalDialogue(cancel: AbortController): Dialogue {
  const { signal } = cancel;
  const optionsOf = (choices: Choice<string>[]) =>
    choices.map(({ value, label }) => ({ value, label: revealLine(label) }));

  /** During a question Ctrl-C is a key, and raises no signal. */
  async function answered<Value>(prompt: () => Promise<Value | symbol>): Promise<Value> {
    signal.throwIfAborted();
    const value = await prompt();
    if (prompts.isCancel(value)) cancel.abort();
    signal.throwIfAborted();
    return value as Value;
  }

  return {
    cancelled: signal,
    async ask({ message: words, suggestion, isSecret, problem }) {
      const question = { message: revealLine(words), placeholder: suggestion, defaultValue: suggestion, signal };
      for (;;) {
        const typed = await answered<string | undefined>(() => (isSecret ? prompts.password : prompts.text)(question));
        const value = typed?.trim() ?? '';
        const objection = await problem(value);
        if (!objection) return value;
        prompts.log.error(reveal(objection));
      }
    },
    async choose<Value extends string>(_flag: string, message: string, choices: Choice<Value>[]) {
      const question = { message, options: optionsOf(choices), maxItems: LONG_LIST, signal };
      const prompt = () => (choices.length > LONG_LIST ? prompts.autocomplete(question) : prompts.select(question));
      for (;;) {
        const value = await answered<string>(prompt);
        const chosen = choices.find((choice) => choice.value === value);
        if (chosen) return chosen.value;
      }
    },
    offer: (message, choices) =>
      answered<string[]>(() => prompts.multiselect({ message, options: optionsOf(choices), required: false, signal })),
    say: (text) => prompts.log.info(reveal(text)),
    warn: (text) => prompts.log.warn(reveal(text)),
  };
}

export async function setUpAtTerminal(flags: SetupFlags): Promise<void> {
  const cancel = new AbortController();
  const stopped = stopRequested().then(() => cancel.abort());
  const dialogue = terminalDialogue(cancel);
  prompts.intro('ethos setup');
  const destination = await configure(dialogue, flags).catch((error) => {
    if (!cancel.signal.aborted) throw error;
  });
  if (!destination) {
    process.exitCode = 130;
    return prompts.cancel('Cancelled. The config is as it was.');
  }
  await withOutbox((outbox) => runFirstPost(outbox, destination, { dialogue, port: flags.port, stopped }));
  prompts.outro('Done. Run ethos setup again for another bot or destination.');
}
