// What one person's approval amounts to where several must approve. `person` is their id, if they are linked to one.
import { ACTIONS, type ActionName, isAmending } from './actions.ts';
import type { Item } from './item.ts';

export const castsVote = (action: ActionName) => ACTIONS[action].publishes && !isAmending(action);

/** They have voted, and the item waits for others. */
export function hasVoted({ missingVotes, votes }: Item, person: string | undefined): boolean {
  return Boolean(missingVotes && person && votes?.some((vote) => vote.person === person));
}

/** Whether their vote would be the last that the item needs. */
export function isDecidingVote({ missingVotes }: Item, person: string | undefined): boolean {
  return !missingVotes || (missingVotes.count <= 1 && missingVotes.required.every((id) => id === person));
}

export const voteLabel = (label: string) => `Vote to ${label.toLowerCase()}`;
