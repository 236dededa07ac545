import { SCALED } from '../windows.ts';

/** A claim that was taken in time may open its attempt until it counts as silent, and the reconciler has seen that. */
export const OVERDUE_SLACK_MS = SCALED.silenceMs + 2500;

const APPROVALS = ['approve', 'retry', 'resend'];

/** A post goes no earlier than its time, and long after it only if a person has said so since. */
export function checkSchedule(draft, report) {
  const { sendAt, calls, actions, attempts } = draft;
  if (!sendAt) return;
  if (calls.some(({ time }) => time < sendAt)) report('early', draft, 'reached the platform before its time');

  const requests = actions.filter(({ action }) => APPROVALS.includes(action));
  const mayBeSince = ({ result, end }) => result === 'unknown' || (result === 'acknowledged' && end >= sendAt);
  const openedAt = attempts.find(({ unsent }) => !unsent)?.at;
  if (openedAt > sendAt + SCALED.overdueMs + OVERDUE_SLACK_MS && !requests.some(mayBeSince)) {
    report('late', draft, `went out ${openedAt - sendAt} ms after its time, and nobody was asked`);
  }
  const [only, ...others] = requests;
  if (others.length === 0 && only?.result === 'acknowledged' && only.start > sendAt && !only.late) {
    report('late', draft, 'was approved after its time by a person who had not been told so');
  }
}
