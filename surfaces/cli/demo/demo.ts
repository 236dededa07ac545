import { stopRequested } from '../shutdown.ts';
import { openHouse } from './open-house.ts';
import { onStage } from './stage.ts';
import { walkThrough } from './walk-through.ts';

export async function runDemo(json: boolean): Promise<void> {
  const say = (text: string) => void (json || console.log(text));
  const stopped = stopRequested();
  say('The real gateway, with a local stand-in for Telegram and a throw-away state directory.');
  await onStage(async (stage) => {
    const result = await Promise.race([walkThrough(stage, say), stopped]);
    if (!result) return;
    if (json) console.log(JSON.stringify({ ok: true, ...result }));
    else if (process.stdout.isTTY) await openHouse(stage, say).then(() => stopped);
    else say('\nAt a terminal the demo stays up, and prints a link to the web pane with drafts to decide on.');
  });
  say('\nTo set up your own: ethos init');
}
