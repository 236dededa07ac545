import { expect, test } from 'vitest';
import { contentHash, sha256 } from '../../shared/content-hash.ts';

const base = { personalityId: 'writer', botKey: 'bot-a', platform: 'telegram', chatId: '-1001234567890' };
const slack = { platform: 'slack', chatId: 'C0123ABC', threadId: '1700000000.000100' };

test.each([
  ['Hello, world.', {}, 'cd21e1bfb8e47bd00ea8d2575c925b77c39426ff1819f87d9beb4dfb3511f19b'],
  ['Launch 🚀 café', {}, '9252b905cdf104a6f1d4fa063ad38b4f82a884c03423199f84f942915c73d6b1'],
  ['line one\nline two\n', {}, '7f538fdc4274d4e394a1fc9de317626aed16112285ae2562f0b6563ce0694db7'],
  ['say "hi" \\ <b>&</b>\t/', slack, 'd87b578e0e6a37b2d1d4dd9353d73923fc0d1d95d10325bc7a078fc5e89f0ab3'],
  [
    ' cafe\u0301\r\n\u001b\ud83d ',
    { threadId: null },
    '0818ca778e2c734ae59118364233ddbd7a016fba10d3434354d5da0c018520ea',
  ],
])('%j hashes as it does in Ethos', (text, overrides, hash) => {
  expect(contentHash({ ...base, ...overrides }, text)).toBe(hash);
});

test('a subject is covered, as version 2', () => {
  const preimage =
    '{"botKey":"bot-a","chatId":"a@example.com","personalityId":"writer","platform":"email","subject":"Hi","text":"x","threadId":null,"v":2}';
  expect(contentHash({ ...base, platform: 'email', chatId: 'a@example.com', subject: 'Hi' }, 'x')).toBe(
    sha256(preimage),
  );
});
