/** Text that people really post. None of it may be marked or warned about. */
export const ORDINARY = {
  English: 'Version 0.9 ships tomorrow.\n\n\t- All tests PASS, and the draft is final.\n---\nPassword: required',
  emoji: '❤\ufe0f 👨\u200d👩\u200d👧 👩🏽\u200d💻 🏳\ufe0f\u200d🌈 🏃🏽\u200d♀\ufe0f 1\ufe0f\u20e3 🇩🇪 ™\ufe0f ☺\ufe0e',
  'the flag of Scotland': '🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}',
  Persian: 'می\u200cخواهم کتاب\u200cها را بخوانم',
  Arabic: 'مَرْحَبًا \u06dd١٢',
  Hebrew: 'שלום, עולם!',
  Hindi: 'क्\u200dष और क्\u200cष',
  Malayalam: 'അവന്\u200d വന്നു',
  Sinhala: 'ශ්\u200dරී ලංකා',
  Khmer: 'សួស្តី\u200bពិភពលោក',
  Mongolian: 'ᠮᠣᠩᠭ\u180bᠣᠯ ᠬᠠᠷ\u180eᠠ',
  French: '«\u00a0Bonjour\u202f!\u00a0» 10\u202f000\u00a0€ ❤\ufe0f\u00a0!',
  Japanese: 'お知らせ\u3000v2を公開！\u3000葛\u{e0100}城市',
  Chinese: '\u3000\u3000今天发布。',
  Vietnamese: 'Tie\u0302\u0301ng Việt',
  URLs: 'https://example.com:8443/sk-hynix-announces-a-new-memory-chip-for-2027?utm_source=a1b2c3d4e5f6&to=a@example.com',
  hashes:
    'cd21e1bfb8e47bd00ea8d2575c925b77c39426ff1819f87d9beb4dfb3511f19b sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8==',
  ids: 'obx_9f3c1a4b7d2e5081 123e4567-e89b-12d3-a456-426614174000 C0123ABC 1700000000.000100 task-0123456789abcdef0123456789abcdef',
  placeholders: 'Set api_key=YOUR_API_KEY, send "Authorization: Bearer <key>", use redis://user:password@example.com',
};
