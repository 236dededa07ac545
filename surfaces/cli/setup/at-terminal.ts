import * as prompts from '@clack/prompts';
import { reveal, revealLine } from '../../../shared/text/invisible.ts';
import { withOutbox } from '../reach.ts';
import { stopRequested } from '../shutdown.ts';
import { configure } from './configure.ts';
import type { Choice, Dialogue } from './dialogue.ts';
import { runFirstPost } from './first-post.ts';
import type { SetupFlags } from './flags.ts';
import { muteInput, refusingSecrets } from './secret-guard.ts';

/** More choices than this are searched by typing. */
const LONG_LIST = 10;

function terminalDialogue(cancel: AbortController): Dialogue & { close(): void } {
  const optionsOf = (choices: Choice<string>[]) =>
    choices.map(({ value, label }) => ({ value, label: revealLine(label) }));
  let unmute = muteInput();

  /** During a question Ctrl-C is a key, and raises no signal. */
  async function answered<Value>(
    prompt: (signal: AbortSignal) => Promise<Value | symbol>,
    isSecret = false,
  ): Promise<Value> {
    cancel.signal.throwIfAborted();
    unmute();
    const { value, pasted } = isSecret
      ? { value: await prompt(cancel.signal) }
      : await refusingSecrets((close) => prompt(AbortSignal.any([close, cancel.signal])));
    unmute = muteInput();
    if (pasted) {
      prompts.log.error(`That looks like ${pasted}, so it was not shown or kept. Paste it when it is asked for.`);
      return answered(prompt);
    }
    if (prompts.isCancel(value)) cancel.abort();
    cancel.signal.throwIfAborted();
    return value as Value;
  }

  return {
    cancelled: cancel.signal,
    close: () => unmute(),
    async ask({ message, suggestion, isSecret, problem }) {
      const question = { message: revealLine(message), placeholder: suggestion, defaultValue: suggestion };
      const prompt = isSecret ? prompts.password : prompts.text;
      for (;;) {
        const typed = await answered<string | undefined>((signal) => prompt({ ...question, signal }), isSecret);
        const value = typed?.trim() ?? '';
        const objection = await problem(value);
        if (!objection) return value;
        prompts.log.error(reveal(objection));
      }
    },
    async choose<Value extends string>(_flag: string, message: string, choices: Choice<Value>[]) {
      const question = { message, options: optionsOf(choices), maxItems: LONG_LIST };
      const prompt = choices.length > LONG_LIST ? prompts.autocomplete<string> : prompts.select<string>;
      for (;;) {
        const value = await answered<string>((signal) => prompt({ ...question, signal }));
        const chosen = choices.find((choice) => choice.value === value);
        if (chosen) return chosen.value;
      }
    },
    offer: (message, choices) =>
      answered<string[]>((signal) =>
        prompts.multiselect({ message, options: optionsOf(choices), required: false, signal }),
      ),
    say: (text) => prompts.log.info(reveal(text)),
    warn: (text) => prompts.log.warn(reveal(text)),
  };
}

export async function setUpAtTerminal(flags: SetupFlags): Promise<void> {
  const cancel = new AbortController();
  const stopped = stopRequested().then(() => cancel.abort());
  const dialogue = terminalDialogue(cancel);
  prompts.intro('ethos setup');
  let outcome = 'The config is as it was.';
  try {
    const destination = await configure(dialogue, flags);
    outcome = 'The config is saved.';
    await withOutbox((outbox) => runFirstPost(outbox, destination, { dialogue, port: flags.port, stopped }));
    prompts.outro('Done. Run ethos setup again for another bot or destination.');
  } catch (error) {
    if (!cancel.signal.aborted) throw error;
    process.exitCode = 130;
    prompts.cancel(`Cancelled. ${outcome}`);
  } finally {
    dialogue.close();
  }
}
