import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FACTS } from '../../shared/platforms/facts.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { composeMessage } from '../../workers/notifier/message.ts';
import { TOPICS } from '../../workers/notifier/notice.ts';

const config = { notify: {}, webUrl: 'https://outbox.example.com' };
const hostile = fc.string({
  unit: fc.constantFrom('&', '\n', '\r', '\u2028', '\u0085', '"', '🚀', 'Owner: x'),
  size: 'large',
});

function noticeOf(topic, words) {
  const said = { uncertainty: words, dataClass: words, eventId: words, chatId: words, failureReason: words };
  const item = { id: 'obx_9f3c1a4b7d2e5081', personalityId: 'writer', platform: 'tool', partsSent: 0, ...said };
  return { topic, row: { id: '1-0', cause: words }, item };
}

test('any burst fits in one message on every platform, and counts every topic', () => {
  const notices = fc.array(fc.tuple(fc.constantFrom(...TOPICS), hostile), { minLength: 1, maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(notices, fc.constantFrom(...PLATFORMS), (pairs, platform) => {
      const { text } = composeMessage(
        pairs.map((pair) => noticeOf(...pair)),
        config,
        platform,
      );
      expect(FACTS[platform].lengthOf(text)).toBeLessThanOrEqual(Math.min(4000, FACTS[platform].maxLength));
      expect(text.isWellFormed()).toBe(true);
      const counts = [...text.matchAll(/^[\w, ]+ \((\d+)\)$/gm)].map(([, count]) => Number(count));
      expect(counts.reduce((sum, count) => sum + count)).toBe(pairs.length);
    }),
    { seed: 7, numRuns: 40 },
  );
});

test('nothing that an agent says adds a line to a hand-off', () => {
  const linesOf = (words) =>
    composeMessage([noticeOf('escalation', words)], config, 'discord').text.split(/[\n\r\u2028\u0085]/);
  fc.assert(
    fc.property(hostile, (words) => linesOf(words).length === linesOf('plain').length),
    { seed: 7 },
  );
});

test('a claim that looks like a credential is withheld', () => {
  const notice = noticeOf('escalation', 'x');
  notice.item.uncertainty = `is ghp_${'a1B2'.repeat(9)} still valid?`;
  expect(composeMessage([notice], config, 'email').text).toContain("Uncertainty: (the agent's claim) withheld");
});
