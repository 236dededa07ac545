import { expect, test } from 'vitest';
import { isAllowed } from '../../shared/config/allowlist.ts';
import { problemFor } from '../../shared/config/config.ts';
import { load } from './state-dir.ts';

const loadList = (text) => load({ 'messaging.json': text });

test.each([
  ['*', 'email', 'a@example.com', true],
  ['slack:*', 'slack', 'C1', true],
  ['slack:*', 'telegram', '1', false],
  ['slack:C1', 'slack', 'C1', true],
  [' Slack: C1 ', 'slack', 'C1', true],
  ['slack:C1', 'slack', 'C12', false],
  ['slack:C1', 'slack', 'c1', false],
  ['slack:C1', 'slack', '*', false],
  ['slack:C*', 'slack', 'C1', false],
  ['email:Ops@bank.example', 'email', 'OPS@Bank.example', true],
  ['email:kim@bank.example', 'email', '\u212aim@bank.example', false],
  ['email:*@Bank.example', 'email', 'Ana@bank.EXAMPLE', true],
  ['email:*@bank.example', 'email', 'ana@eu.bank.example', false],
  ['email:*@bank.example', 'email', 'ana@mybank.example', false],
  ['email:*@bank.example', 'email', 'ana@bank.example.org', false],
  ['email:*@bank.example', 'email', 'ana@ban\u212a.example', false],
  ['email:*@bank.example', 'email', 'ana@other.example@bank.example', false],
  ['email:*@*.example', 'email', 'ana@bank.example', false],
  ['telegram:*@news', 'telegram', '@news', false],
])('%j for %s:%s is %s', (entry, platform, chatId, allowed) => {
  const config = loadList(`\ufeff{\r\n"writer": ["${entry}"]\r\n}`);
  expect(isAllowed(config, 'writer', platform, chatId)).toBe(allowed);
  expect(isAllowed(config, 'constructor', platform, chatId)).toBe(false);
});

test('a file pasted with its fence is read, and an empty one is called empty', () => {
  expect(isAllowed(loadList('```json\n{"writer":\u00a0["slack:C1"]}\n```\n'), 'writer', 'slack', 'C1')).toBe(true);
  expect(problemFor(loadList('\n'), 'writer')).toContain('this file is empty');
});

test('a missing file denies everything, and is no problem', () => {
  const config = load({});
  expect([isAllowed(config, 'writer', 'slack', 'C1'), config.problems]).toEqual([false, []]);
});

test.each([
  ['', 1],
  ['["*"]', 1],
  ['null', 1],
  ['{\n"writer": ["*"],\n}', 3],
  ['{\n"writer": ["*",]\n}', 2],
  ['{\r"writer": [“*”]\r}', 2],
  [Buffer.from('{"writer": ["*"]}', 'utf16le'), 1],
])('the broken file %j denies everything and names line %i', (text, line) => {
  const config = loadList(text);
  expect(isAllowed(config, 'writer', 'slack', 'C1')).toBe(false);
  expect(problemFor(config, 'anyone')).toContain(`messaging.json:${line}: `);
});

test.each([
  ['"writer": "*"', 'messaging.json:2: "writer" must have a list'],
  ['"writer": ["*", 42]', 'messaging.json:2: "writer" must have a list'],
  ['"writer": {"ops": ["*"]}', 'messaging.json:2: "writer" must have a list'],
  ['"writer": [],\n"writer": ["*"]', 'messaging.json:3: "writer" is also on line 2'],
])('%j denies only that personality', (lines, message) => {
  const config = loadList(`{"ops": ["*"],\n${lines}}`);
  expect(problemFor(config, 'writer')).toContain(message);
  expect(problemFor(config, 'ops')).toBeUndefined();
  expect(['writer', 'ops'].map((id) => isAllowed(config, id, 'slack', 'C1'))).toEqual([false, true]);
});

test('an entry that can match nothing gets a warning, and the others still count', () => {
  const config = loadList('{"writer": ["telgram:1", "slack:C1"]}');
  expect(config.warnings).toEqual([expect.stringMatching(/"telgram:1" allows nothing.*Did you mean "telegram"\?/)]);
  expect(isAllowed(config, 'writer', 'slack', 'C1')).toBe(true);
});
