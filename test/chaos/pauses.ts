import { setTimeout as sleep } from 'node:timers/promises';
import { CHATS } from './platforms.ts';

/** Pauses each kind of scope for a moment, and records the time for which the pause certainly held. */
export function pauseFaults({ person, bots, history }, random) {
  // A resume has no Idempotency-Key. One that went unanswered may still arrive, and lift its scope's next pause.
  const haunted = new Set();
  const scopes = {
    everything: () => ({}),
    personality: () => ({ personality: random.pick(['writer', 'herald', 'columnist', 'publicist', 'clerk']) }),
    bot: () => ({ bot: random.pick(bots).id }),
    target(bot = random.pick(bots)) {
      return { target: `${bot.platform}:${bot.chat(random.below(CHATS))}` };
    },
  };
  return Object.entries(scopes).map(([kind, choose]) => [
    `pause: ${kind}`,
    async () => {
      const scope = choose();
      const { answer, end: from } = await person.ask('pause', scope);
      await sleep(400 + random.below(600));
      const name = JSON.stringify(scope);
      if (answer && !haunted.has(name)) {
        history.pauses.push({ ...scope, from, to: Date.now(), open: answer.open.map(({ id }) => id) });
      }
      if ((await person.ask('resume', scope)).doubtful) haunted.add(name);
      return Boolean(answer);
    },
  ]);
}

/** A pause that went unanswered may have arrived after its resume. */
export async function liftPauses({ person }) {
  const { answer } = await person.ask('status', {});
  for (const { personality, bot, target } of answer.pauses) {
    if (personality !== 'idle') await person.ask('resume', { personality, bot, target });
  }
}

/**
 * After ten notices the notifier holds a personality's next for long, unless another message takes it along. The news
 * of a pause is such a message. This pause is never lifted, because a resume would wake any lane that is stuck.
 */
export function flushNotices({ person }) {
  return person.ask('pause', { personality: 'idle' });
}
