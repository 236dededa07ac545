import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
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

test('a message keeps to any limit, even one that its headings exceed', () => {
  const { maxLength } = FACTS.discord;
  onTestFinished(() => void Object.assign(FACTS.discord, { maxLength }));
  const topics = fc.array(fc.constantFrom(...TOPICS), { minLength: 1, maxLength: 20 });
  fc.assert(
    fc.property(topics, fc.integer({ min: 1, max: 600 }), (chosen, limit) => {
      FACTS.discord.maxLength = limit;
      const notices = chosen.map((topic) => noticeOf(topic, 'x'));
      const { text } = composeMessage(notices, config, 'discord');
      expect(text).toMatch(/^E/);
      expect(FACTS.discord.lengthOf(text)).toBeLessThanOrEqual(limit);
    }),
    { seed: 7 },
  );
});

test("one personality's flood does not push another's draft off the list", () => {
  const notices = Array.from({ length: 1000 }, () => noticeOf('draft', 'x'));
  Object.assign(notices[3].item, { id: 'obx_other', personalityId: 'other' });
  expect(composeMessage(notices, config, 'discord').text).toContain('obx_other');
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

test.each(['draft', 'reminder', 'hold', 'void', 'escalation'])(
  'a %s notice gives the time that a post is for',
  (topic) => {
    const notice = noticeOf(topic, 'x');
    Object.assign(notice.item, { sendAt: Date.UTC(2031, 2, 4, 9), expiresAt: Date.UTC(2031, 2, 10, 12) });
    const { text } = composeMessage([notice], { ...config, timezone: 'UTC' }, 'slack');
    expect(text).toMatch(
      /(decide by|Decision by:) Tue 4 Mar 2031, 09:00 UTC to post on time, .* Mon 10 Mar 2031, 12:00/,
    );
  },
);
