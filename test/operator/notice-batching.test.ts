import { expect, test } from 'vitest';
import { HOUR, MINUTE, SECOND, WINDOWS } from '../../shared/limits.ts';
import { Batching } from '../../workers/notifier/batching.ts';

const noticeOf = (topic, personalityId, leftMs = HOUR) => ({
  topic,
  row: { at: 0, expiresAt: leftMs },
  item: { personalityId },
});

/** Checks as often as the notifier does for an hour, and returns the times of the messages. */
function messageTimes(noticesAt) {
  const batching = new Batching(WINDOWS);
  const times = [];
  for (let time = 0; time < HOUR; time += WINDOWS.reconcileMs) {
    batching.add(noticesAt(time), false, HOUR + time);
    if (!batching.isDue(HOUR + time, false)) continue;
    batching.recordSent(HOUR + time);
    times.push(time);
  }
  return times;
}

test.each([
  ['drafts', noticeOf('draft', 'writer')],
  ['failures', noticeOf('failed', 'writer')],
  ['reminders of near deadlines', noticeOf('reminder', 'writer', MINUTE)],
])('an hour of steady %s costs about a dozen messages', (_, notice) => {
  expect(messageTimes(() => [notice])).toHaveLength(13);
});

test.each([
  ["another personality's draft", noticeOf('draft', 'other')],
  ['its own failure', noticeOf('failed', 'writer')],
  ['a pause', { topic: 'pause', row: {} }],
])("%s does not wait behind a personality's flood", (_, notice) => {
  const at = 20 * MINUTE;
  const times = messageTimes((time) => [noticeOf('draft', 'writer'), ...(time === at ? [notice] : [])]);
  expect(times.find((time) => time >= at)).toBeLessThanOrEqual(at + 2 * SECOND);
});
