// Corrections and deletions of a sent post. Each has a record like a draft's, with a number and a text of its own.
import { setTimeout as sleep } from 'node:timers/promises';
import { act } from './actions.ts';
import { bodyOf, newRecord } from './proposals.ts';

const PATIENCE_MS = 6000;
const STORIES = [['correction'], ['deletion'], ['correction', 'deletion']];

export const AMENDABLE = ['telegram', 'slack', 'discord'];

/** Its state, once it is no longer on its way or the wait is over. */
async function outcomeOf({ person }, { id }) {
  for (const patience = Date.now() + PATIENCE_MS; ; await sleep(300)) {
    const state = (await person.ask('show', { id })).answer?.item.state;
    if (!['approved', 'sending', 'unconfirmed'].includes(state) || Date.now() > patience) return state;
  }
}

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
    // One that still waits would stand in the way of the next.
    if ((await outcomeOf(fleet, amendment)) === 'awaiting_approval')
      await act(fleet.person, amendment, 'reject', { revision: amendment.revision });
  }
}
