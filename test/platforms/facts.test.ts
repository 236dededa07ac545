import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { FACTS } from '../../shared/platforms/facts.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';

const TARGETS = {
  telegram: {
    good: ['-100123', '4242', '@example_news'],
    bad: ['example_news', 'https://t.me/example_news', '4242,4243', '-0', '1e9'],
  },
  slack: { good: ['C0123ABC', 'C0DEPLOY-ALERTS', 'U0123ABC'], bad: ['#general', 'general', '@ops', 'C01,C02'] },
  discord: { good: ['4242', '100000000000000001'], bad: ['#general', '<#4242>', '4242/messages', '../users/@me'] },
  whatsapp: { good: ['+15550100123', '15550100123'], bad: ['15550100123@s.whatsapp.net', '555 0100', '0155501001'] },
  email: {
    good: ['ops@example.com', "o'neil+news@mail.example.com", 'jörg@bücher.example'],
    bad: [
      'ops',
      'a@example.com,b@example.com',
      'Ops <ops@example.com>',
      'a%example.org@example.com',
      'a@b@example.com',
    ],
  },
};

const ORDINARY = [
  'Version 0.9 ships at 10:30:45. Notes: https://example.com/a_b_c?x=1&y=2\n\n- faster\n- 2 * 3 * 4 = 24\n',
  'Saved on Windows.\r\nSecond line.\r\n',
  "it's <b> & co, thanks @everyone #launch snake_case_name 👩‍💻 å",
];

const codesIn = (platform, text) => FACTS[platform].warnings(text).map(({ code }) => code);

describe.each(PLATFORMS)('%s', (platform) => {
  const { addressProblem, lengthOf } = FACTS[platform];
  const { good, bad } = TARGETS[platform];

  test.each(good)('%s is a target', (chatId) => {
    expect(addressProblem({ chatId })).toBeUndefined();
  });

  test.each([...bad, '', `${good[0]}\n`, ` ${good[0]}`])('%j is refused, with what to give instead', (chatId) => {
    expect(addressProblem({ chatId })).toMatch(/is not .+\. Give /);
  });

  test('only email has a subject', () => {
    const problem = addressProblem({ chatId: good[0], subject: 'News' });
    expect(problem).toEqual(platform === 'email' ? undefined : expect.stringContaining('no subject'));
  });

  test.each(ORDINARY)('%j needs no warning of its own', (text) => {
    expect(codesIn(platform, text)).toEqual(platform === 'whatsapp' ? ['whatsapp-window'] : []);
  });

  test('length adds up over code points', () => {
    const property = fc.property(fc.string({ unit: fc.constantFrom(...'a&<>\n😀é') }), (text) => {
      expect([...text].reduce((sum, point) => sum + lengthOf(point), 0)).toBe(lengthOf(text));
    });
    fc.assert(property, { seed: 1 });
  });
});

test.each([
  ['telegram', '42', undefined],
  ['telegram', 'general', /topic/],
  ['slack', '1700000000.000100', undefined],
  ['slack', '1700000000.0001', /timestamp/],
  ['discord', '4243', undefined],
  ['discord', '4243/messages', /thread id/],
  ['whatsapp', '1', /no threads/],
  ['email', '1', /no threads/],
])('on %s the thread %s gives %s', (platform, threadId, problem) => {
  const found = FACTS[platform].addressProblem({ chatId: TARGETS[platform].good[0], threadId });
  expect(found).toEqual(problem && expect.stringMatching(problem));
});

test.each(['a\nBcc: b@example.com', 'a\rb', 'a\u2028b', 'a\0', '=?utf-8?B?b3RoZXI=?='])(
  'the subject %j is refused',
  (subject) => {
    expect(FACTS.email.addressProblem({ chatId: 'ops@example.com', subject })).toContain('subject');
  },
);

test.each([
  ['slack', 'done :tada:', 'slack-emoji'],
  ['discord', 'a **bold** claim', 'discord-markdown'],
  ['discord', 'the ||hidden|| part', 'discord-markdown'],
  ['discord', '[our site](https://example.org)', 'discord-markdown'],
  ['discord', 'first\n-# small print', 'discord-markdown'],
  ['discord', 'ask <@4242>', 'discord-tags'],
  ['whatsapp', 'a *bold* claim', 'whatsapp-markup'],
  ['email', 'a\rb', 'email-line-breaks'],
])('%s warns of %j', (platform, text, code) => {
  expect(codesIn(platform, text)).toContain(code);
});

test("Telegram's limit for groups applies to groups and channels alone", () => {
  const perMinute = (chatId) => FACTS.telegram.chatRates(chatId).some(({ perMs }) => perMs === 60_000);
  expect(['-100123', '@example_news', '4242'].map(perMinute)).toEqual([true, true, false]);
});
