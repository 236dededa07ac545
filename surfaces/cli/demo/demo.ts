import { stopRequested } from '../shutdown.ts';
import { leaveSampleDrafts } from './sample-drafts.ts';
import { withSandbox } from './sandbox.ts';
import { walkThrough } from './walk-through.ts';

export async function runDemo(json: boolean): Promise<void> {
  const say = (text: string) => void (json || console.log(text));
  const stopped = stopRequested();
  say('The real gateway, with a local stand-in for Telegram and a throw-away state directory.');
  await withSandbox(async (sandbox) => {
    const result = await Promise.race([walkThrough(sandbox, say), stopped]);
    if (!result) return;
    if (json) console.log(JSON.stringify({ ok: true, ...result }));
    else if (process.stdout.isTTY) await leaveSampleDrafts(sandbox, say).then(() => stopped);
    else say('\nAt a terminal the demo stays up, and prints a link to the web pane with drafts to decide on.');
  });
  say('\nTo set up your own: ethos setup');
}
