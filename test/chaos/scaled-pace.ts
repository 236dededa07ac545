// Runs inside a gateway, and speeds its pacing up. The product has no switch for that.
import { FACTS } from '../../shared/platforms/facts.ts';
import { openMessenger as openRealMessenger } from '../../workers/platforms/open-adapter.ts';
import { PACE_FACTOR } from './windows.ts';

const scaled = (ms) => Math.ceil(ms / PACE_FACTOR);

export function scalePostRates() {
  for (const facts of Object.values(FACTS)) {
    const { chatRates, botGapMs } = facts;
    facts.chatRates = (chat) => chatRates(chat).map(({ count, perMs }) => ({ count, perMs: scaled(perMs) }));
    facts.botGapMs = scaled(botGapMs);
  }
}

/** Takes the place of the cards role's `openMessenger` in the run's build. */
export async function openMessenger(bot) {
  const messenger = await openRealMessenger(bot);
  return { ...messenger, editGapMs: scaled(messenger.editGapMs) };
}
