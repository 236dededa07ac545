import { stopRequested } from '../shutdown.ts';
import { onStage } from './stage.ts';
import { walkThrough } from './walk-through.ts';

export async function runDemo(json: boolean): Promise<void> {
  const say = (text: string) => void (json || console.log(text));
  const stopped = stopRequested();
  say('The real gateway, with a local stand-in for Telegram and a throw-away state directory.');
  await onStage(async (stage) => {
    const result = await Promise.race([walkThrough(stage, say), stopped]);
    if (json && result) console.log(JSON.stringify({ ok: true, ...result }));
    say('\nTo set up your own: ethos init');
  });
}
