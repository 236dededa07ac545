// Keeps a token off the screen when it is pasted before the question that asks for it.
import { credentialKind } from '../../../shared/text/credentials.ts';

const CTRL_C = '\x03';

/**
 * Between questions the terminal itself would show what is typed. This turns that off and drops the input, until the
 * function that it returns is called.
 */
export function muteInput(): () => void {
  // In raw mode Ctrl-C is a key, and raises no signal.
  const drop = (keys: Buffer | string) => keys.includes(CTRL_C) && process.kill(process.pid, 'SIGINT');
  process.stdin.setRawMode(true).on('data', drop).resume();
  return () => void process.stdin.off('data', drop).setRawMode(false).pause();
}

/** Shows the prompt, and closes it before it can draw a pasted credential. Returns the kind of that, or the answer. */
export async function refusingSecrets<Value>(
  prompt: (close: AbortSignal) => Promise<Value>,
): Promise<{ value: Value; pasted?: string | undefined }> {
  const close = new AbortController();
  let pasted: string | undefined;
  function inspect(keys: Buffer | string): void {
    pasted ??= credentialKind(String(keys));
    if (pasted) close.abort();
  }
  process.stdin.prependListener('data', inspect);
  try {
    return { value: await prompt(close.signal), pasted };
  } finally {
    process.stdin.off('data', inspect);
  }
}
