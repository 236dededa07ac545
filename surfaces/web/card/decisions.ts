// Applies the table of actions to several items at once: a group's, or a selection's. One item is the simplest case.

import {
  ACTIONS,
  type ActionName,
  type Answer,
  isAmending,
  offeredActions,
  offeredAmendments,
  type Prompt,
  viewedOf,
} from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { callOnSeveral, commonActions } from '../../../shared/model/several.ts';
import { castsVote, hasVoted, isDecidingVote, voteLabel } from '../../../shared/model/votes.ts';
import type { Principal } from '../../../shared/principal.ts';
import { actionApi } from '../api.ts';
import { ZONE } from '../parts/time.tsx';
import { missingLine } from './item-status.ts';

export interface Decision extends Answer {
  action: ActionName;
  /** With `move`: the items are to have no time. */
  clearsTime?: boolean;
}

/** The action that this person has voted for, while the items wait for others to agree. */
export function votedOn(items: Item[], principal: Principal, now: number): ActionName | undefined {
  const item = items.find((one) => hasVoted(one, principal.person));
  return item && offeredActions(item, [], now).find(castsVote);
}

/** Another's hold, or one's own vote, leaves an approval nothing to do. */
function mayApprove(item: Item, principal: Principal): boolean {
  const { hold } = item;
  if (hold) return !hold.person || hold.person === principal.person || principal.role === 'admin';
  return !hasVoted(item, principal.person);
}

export function offeredOn(items: Item[], principal: Principal, ladders: string[], now: number): ActionName[] {
  const offered = items.map((item) =>
    offeredActions(item, ladders, now).filter(
      // Sending now makes a new revision, which takes new votes.
      (action) =>
        !ACTIONS[action].publishes || mayApprove(action === 'send-now' ? { ...item, votes: [] } : item, principal),
    ),
  );
  const decisions = commonActions(offered).filter((action) => action !== 'always' || items.length === 1);
  return [...decisions, ...new Set(items.flatMap((item) => offeredAmendments(item, now)))];
}

/** A decision is about all the items. A correction or a deletion is about those whose platform can take one. */
export function subjectsOf(action: ActionName, items: Item[], now: number): Item[] {
  return isAmending(action) ? items.filter((item) => offeredAmendments(item, now).includes(action)) : items;
}

/** Asks if any of the items would, and says all that they would. */
export function promptOn(action: ActionName, items: Item[], now: number): Prompt | undefined {
  const prompts = items.flatMap((item) => ACTIONS[action].prompt(item, { now, zone: ZONE }) ?? []);
  const explanation = [...new Set(prompts.map((prompt) => prompt.explanation))].join(' ');
  const prompt = prompts.find((one) => 'late' in one && one.late) ?? prompts[0];
  return prompt && { ...prompt, explanation };
}

/** `label` names an action that publishes. While others must still agree, taking it is only a vote. */
export function asVoteIfSo(label: string, action: ActionName, items: Item[], principal: Principal): string {
  const isVote = castsVote(action) && items.every((item) => !isDecidingVote(item, principal.person));
  return isVote && items.length > 0 ? voteLabel(label) : label;
}

export function outcomeLine({ action, clearsTime }: Decision, after: Item[]): string {
  if (clearsTime) return 'The time is cleared. It goes as soon as it is approved.';
  const short = after.find(({ missingVotes }) => missingVotes);
  if (castsVote(action) && short) return `Your vote is counted. Still missing: ${missingLine(short)}.`;
  return ACTIONS[action].done;
}

/** Resolves to the items that the decision changed, as it left them. */
export async function takeDecision(items: Item[], { action, clearsTime, ...answer }: Decision): Promise<Item[]> {
  const viewed = items.map(viewedOf);
  if (clearsTime) return callOnSeveral(actionApi, 'edit', viewed, { fields: { sendAt: null } });
  return callOnSeveral(actionApi, action, viewed, answer);
}
