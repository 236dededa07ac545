// Corrections and deletions of a sent post. Each has a record like a draft's, with a number and a text of its own.
import { outcomeOf, rejectIfWaiting } from './actions.ts';
import { bodyOf, newRecord } from './proposals.ts';

const STORIES = [['correction'], ['deletion'], ['correction', 'deletion']];

export const AMENDABLE = ['telegram', 'slack', 'discord'];

export async function amendDraft(fleet, original, decide, random) {
  if ((await outcomeOf(fleet, original)) !== 'sent') return;
  for (const kind of random.pick(STORIES)) {
    const { direct, personality, platform, bot, token, chat } = original;
    const amendment = {
      ...{ number: fleet.nextNumber(), amends: original.id, kind, words: 3, attended: true },
      ...{ direct, personality, platform, bot, token, chat, ...newRecord() },
    };
    fleet.history.drafts.push(amendment);
    const change = kind === 'deletion' ? { delete: true } : { body: bodyOf(amendment, 0), format: 'text' };
    const input = { id: original.id, ...change, idempotencyKey: `amendment-${amendment.number}` };
    const { answer, result } = await random.pick([fleet.agent, fleet.person]).ask('amend', input);
    Object.assign(amendment, { id: answer?.item.id, proposed: { result } });
    if (!answer) return;
    if (!direct) await decide(fleet, amendment, random);
    // One that is still open would stand in the way of the next.
    await outcomeOf(fleet, amendment);
    await rejectIfWaiting(fleet, amendment);
  }
}
