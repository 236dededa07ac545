// Drafts with a time: approved ahead of it, approved after it, or held up by a pause until they are overdue.
import { setTimeout as sleep } from 'node:timers/promises';
import { act } from './actions.ts';
import { OVERDUE_SLACK_MS } from './checks/schedules.ts';
import { SCALED } from './windows.ts';

const sleepUntil = (time) => sleep(Math.max(0, time - Date.now()));

/** The draft has a chat to itself, so that the pause holds up no other. */
export async function holdUntilOverdue({ person }, draft) {
  const scope = { target: `${draft.platform}:${draft.chat}` };
  await person.ask('pause', scope);
  await act(person, draft, 'approve', { revision: 1 });
  await sleepUntil(draft.sendAt + SCALED.overdueMs + OVERDUE_SLACK_MS);
  await person.ask('resume', scope);
}

export async function approveAfterItsTime({ person }, draft, random) {
  await sleepUntil(draft.sendAt + 50);
  await act(person, draft, 'approve', { revision: 1 });
  if (draft.actions[0].result !== 'acknowledged' && random.chance(0.5))
    await act(person, draft, 'approve', { revision: 1, late: true });
}
