// The actions that set, move or clear a post's time to send.
import { holdLine } from '../describe.ts';
import { OutboxError } from '../errors.ts';
import { formatTime } from '../time/format.ts';
import { parseTime } from '../time/parse.ts';
import { localZone } from '../time/zone.ts';
import type { Item } from './item.ts';
import { confirmation, type ItemAction } from './item-action.ts';
import { allows } from './life-cycle.ts';

/** Its time has passed, so an approval sends it at once. */
export function isLate({ sendAt }: Item, now = Date.now()): boolean {
  return sendAt !== undefined && sendAt <= now;
}

/** A new time is a new revision, so the person sees how their words were read before they approve it. */
const SETS_TIME: Pick<ItemAction, 'publishes' | 'done' | 'prompt' | 'call'> = {
  publishes: false,
  done: 'The time is set, as a new revision. It still needs approval.',
  prompt: (_, { zone = localZone() } = {}) => ({
    kind: 'time',
    question: `When? Such as "tue 9:00" or "tomorrow 14:30", in ${zone}`,
    explanation: 'Setting a time approves nothing, and voids any approval.',
    submit: 'Set the time',
  }),
  async call(api, viewed, { text = '', now, zone = localZone() }) {
    const { at, problem } = await parseTime(text, { zone, now });
    if (problem !== undefined) throw new OutboxError('INVALID_INPUT', problem);
    return api.edit({ ...viewed, sendAt: at });
  },
};

/** Clears the time, and approves exactly the revision that this wrote. */
const sendNow: ItemAction['call'] = async (api, viewed) => {
  const { id, revision = 1, idempotencyKey: key } = viewed;
  const { round } = (await api.edit({ ...viewed, sendAt: null })).item;
  return api.decide({ id, revision: revision + 1, round, idempotencyKey: key && `${key}+`, decision: 'approve' });
};

export const TIME_ACTIONS: Record<'schedule' | 'move' | 'send-now', ItemAction> = {
  schedule: {
    ...SETS_TIME,
    label: 'Send later',
    key: 'l',
    participle: 'given a time',
    isOffered: (item) =>
      item.kind === 'message' &&
      item.sendAt === undefined &&
      !item.amends &&
      allows(item, 'approve') &&
      allows(item, 'edit'),
  },
  move: {
    ...SETS_TIME,
    label: 'Move',
    key: 'm',
    participle: 'moved',
    isOffered: (item) => item.sendAt !== undefined && allows(item, 'edit'),
  },
  'send-now': {
    label: 'Send now',
    key: 'd',
    publishes: true,
    participle: 'approved to go now',
    done: 'Approved, to go now.',
    isOffered: (item, _, now) =>
      item.sendAt !== undefined && !isLate(item, now) && (item.scheduled === true || allows(item, 'approve')),
    prompt: (item, { zone = localZone() } = {}) =>
      confirmation(
        'Approve and send now',
        holdLine(item),
        `It goes now, and not at ${formatTime(item.sendAt ?? 0, zone)}.`,
        item.missingVotes || (item.votes?.length ?? 0) > 1 ? 'The others must approve that too.' : undefined,
      ),
    call: sendNow,
  },
};
