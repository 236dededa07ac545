import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { problemFor } from '../../shared/config/config.ts';
import { Findings } from '../../shared/config/findings.ts';
import { readKeyLines } from '../../shared/config/key-lines.ts';
import { loadConfig } from '../../shared/config/load-config.ts';
import { readOutboundPolicy } from '../../shared/config/outbound-policy.ts';
import { publishingLine } from '../../shared/config/publishing-line.ts';
import { PLATFORMS } from '../../shared/platforms/platform.ts';
import { load, loadMain, messagesOf, stateDirWith, WRITER } from './state-dir.ts';

const SWITCH = 'outbound_policy.approve_before_send';
const ON = `${SWITCH}: true`;
const CHANNELS = 'outbound_policy.channels';

function writerWith(text) {
  const config = load({ [WRITER]: text });
  expect(config.problems).toEqual([]);
  return config.personalities.get('writer');
}

describe('the gate is on', () => {
  test.each([
    ['CRLF', `name: W\r\n${ON}\r\n`],
    ['lone CR', `name: W\r${ON}\r`],
    ['a Unicode line separator', `name: W\u2028${ON}`],
    ['a BOM', `\ufeff${ON}`],
    ['a BOM in the middle, from joining two files', `name: W\n\ufeff${ON}`],
    ...['True', 'TRUE', 'yes', 'on', '1', '"true"', "'true'", '“true”', '‘yes’', '"true'].map((word) => [
      word,
      `${SWITCH}: ${word}`,
    ]),
    ['a trailing comment', `${ON} # false`],
    ['quotes and a comment', `${SWITCH}: "true" # on`],
    ['no space', `${SWITCH}:true`],
    ['spaces around the key', `name: W\n  ${SWITCH} : true  `],
    ['tabs', `\t${SWITCH}:\ttrue\t`],
    ['non-breaking spaces', `\u00a0${SWITCH}\u00a0:\u00a0true\u00a0`],
    ['a zero-width space', `outbound_\u200bpolicy.approve_before_send: true\u200b`],
    ['=', `${SWITCH} = true`],
    ['a quoted key', `"${SWITCH}": true`],
    ['upper case', ON.toUpperCase()],
    ['hyphens', 'outbound-policy.approve-before-send: true'],
    ['camel case', 'outboundPolicy.approveBeforeSend: true'],
    ['spaces for underscores', 'outbound policy.approve before send: true'],
    ['an indented block', 'outbound_policy: # gate\n\n  approve_before_send: true'],
    ['a block indented by a tab', 'outbound_policy:\n\tapprove_before_send: true'],
    ['the value on the next line', `${SWITCH}:\n  true`],
    ['a block after the safety block', 'safety:\n  approvalMode: manual\noutbound_policy:\n  approve_before_send: yes'],
    ['a repeat that agrees', `${ON}\n${SWITCH}: yes`],
    ['document marks and a pasted fence', `\`\`\`yaml\n---\n${ON}\n...\n\`\`\``],
  ])('with %s', (_, text) => {
    expect(writerWith(text).policy).toEqual({ approval: 'on', trustLadder: false });
  });
});

test.each(['false', 'False', 'no', 'off', '0', '"false" # for now'])('%s turns the gate off', (word) => {
  expect(writerWith(`${SWITCH}: ${word}`).policy.approval).toBe('off');
});

test.each([
  '',
  `# ${ON}`,
  'inbound_policy.mode: open\nskill_evolution.auto_approve: true\nsafety:\n  approvalMode: smart',
  'description: >\n  Explains our outbound policy\n  to new staff.',
])('a file that says nothing of the gate leaves it unset: %j', (text) => {
  expect(writerWith(text).policy.approval).toBe('unset');
});

describe('the load fails, for that personality alone', () => {
  test.each([
    [`${SWITCH}: ture`, 1, 'Did you mean "true" or "false"?'],
    [`${SWITCH}:`, 1, 'neither on nor off'],
    [`${SWITCH}: # true`, 1, 'neither on nor off'],
    [`${SWITCH}: false true`, 1, 'neither on nor off'],
    [`${ON}\n${SWITCH}: false`, 2, 'contradicts line 1'],
    [`${ON}\n${CHANNELS}: slack\n${CHANNELS}: telegram`, 3, 'contradicts line 2'],
    ['name: W\napprove_before_send: true', 2, `Did you mean "${SWITCH}"?`],
    ['outbond_policy.aprove_before_send: true', 1, `Did you mean "${SWITCH}"?`],
    ['outbound_policy_approve_before_send: true', 1, `Did you mean "${SWITCH}"?`],
    ['outbound_policy.enabled: true', 1, 'The keys of outbound_policy are'],
    ['require_approval: true', 1, `Did you mean "${SWITCH}"?`],
    ['outbound.approve: true', 1, `Did you mean "${SWITCH}"?`],
    [`${ON}\noutbound_policy.chanels: slack`, 2, `Did you mean "${CHANNELS}"?`],
    [`${ON}\n  channels: slack`, 2, `Did you mean "${CHANNELS}"?`],
    ['outbound_policy:\napprove_before_send: true', 2, `Did you mean "${SWITCH}"?`],
    [`safety:\n  ${ON}`, 2, `Did you mean "${SWITCH}"?`],
    ['outbound_policy: true', 1, `Did you mean "${ON}"?`],
    ['outbound_policy: {approve_before_send: true}', 1, `Did you mean "${ON}"?`],
    ['{"outbound_policy": {"approve_before_send": true}}', 1, `Did you mean "${ON}"?`],
    ['[outbound_policy]\napprove_before_send = true', 1, `Did you mean "${ON}"?`],
    [`${SWITCH} true`, 1, `Did you mean "${ON}"?`],
    [`${SWITCH}：true`, 1, `Did you mean "${ON}"?`],
    [`// ${SWITCH}: false`, 1, 'not "key: value"'],
    [`name: Writer${ON}`, 1, 'a line of its own'],
    [`name: W\n  ${SWITCH} true`, 1, 'a line of its own'],
    [`description: >\n  Writes.\n  ${ON}`, 1, 'a line of its own'],
    [`${ON}\n${CHANNELS}: telegram,\nslack`, 3, 'as part of line 2'],
    [`${CHANNELS}: telegram`, 1, `Did you mean to add "${ON}"?`],
    ['outbound_policy.approver_personality: editor', 1, `Did you mean to add "${ON}"?`],
    ['outbound_policy.trust_ladder: true', 1, `Did you mean to add "${ON}"?`],
    [`${ON}\noutbound_policy.approver_personality: ../editor`, 2, 'must be one id'],
    [`${ON}\noutbound_policy.auto_promote_after: 0`, 2, 'whole number'],
    [`${ON}\n${CHANNELS}: all`, 2, 'Leave the key out'],
    [
      `${SWITCH}: false\n${CHANNELS}: telgram`,
      2,
      `Invalid outbound_policy.channels: "telgram". Expected one of: ${PLATFORMS.join(', ')}. Did you mean "telegram"?`,
    ],
    [Buffer.from(`\ufeff${ON}`, 'utf16le'), 1, 'Save it as UTF-8'],
  ])('on %j', (text, line, words) => {
    const config = load({ [WRITER]: text, 'personalities/other/config.yaml': ON });
    expect(problemFor(config, 'writer')).toContain(`${WRITER}:${line}: `);
    expect(problemFor(config, 'writer')).toContain(words);
    expect(problemFor(config, 'other')).toBeUndefined();
    expect([...config.personalities.keys()]).toEqual(['other']);
  });

  test.each(['config.yml', 'config.yaml.txt', 'confg.yaml', 'config.json', 'policy.yaml'])(
    'on a policy in %s',
    (name) => {
      for (const beside of [{ 'personalities/writer/SOUL.md': '' }, { [WRITER]: 'name: W' }]) {
        const config = load({ ...beside, [`personalities/writer/${name}`]: ON });
        expect(problemFor(config, 'writer')).toContain(
          `${name}:1: a file of this name is not read. Did you mean "config.yaml"?`,
        );
      }
    },
  );

  test.each([
    ['a link to nothing', (dir) => symlinkSync('gone', join(dir, WRITER))],
    ['not a file', (dir) => symlinkSync('.', join(dir, WRITER))],
  ])('when config.yaml is %s', (words, spoil) => {
    const dir = stateDirWith({ 'personalities/writer/SOUL.md': '' });
    spoil(dir);
    expect(problemFor(loadConfig(dir, {}), 'writer')).toContain(words);
  });
});

test('a policy in the main file refuses everyone, since it gates no one', () => {
  expect(problemFor(loadMain(ON), 'anyone')).toContain('config.yaml:1: a policy gates nothing in this file');
});

test('backups and stray files are not personalities, and break none', () => {
  const config = load({
    [WRITER]: ON,
    'personalities/writer/config.yaml.bak': `${SWITCH}: false`,
    'personalities/writer/config.yaml~': `${SWITCH}: false`,
    'personalities/README.md': '',
    'personalities/notes/todo.md': '',
    'personalities/soul-only/SOUL.md': '',
  });
  expect(messagesOf(config)).toBe('');
  expect([...config.personalities.keys()]).toEqual(['soul-only', 'writer']);
});

test('no two slips of the finger leave the gate off', () => {
  const slip = fc.tuple(fc.nat(ON.length - 1), fc.nat(1), fc.constantFrom('', ...'aeos_-.: \t"=,;/\u00a0\u043e'));
  const above = fc.constantFrom('', 'name: W\n', 'safety:\n', 'tags:\n- a\n', 'description: >\n  Writes.\n');
  const property = fc.property(above, fc.array(slip, { maxLength: 2 }), (before, slips) => {
    const typed = slips.reduce(
      (text, [at, dropped, added]) => text.slice(0, at) + added + text.slice(at + dropped),
      ON,
    );
    const findings = new Findings();
    const policy = findings.orProblem(() => readOutboundPolicy(readKeyLines(WRITER, before + typed), findings));
    expect(policy?.approval ?? 'on').toBe('on');
  });
  fc.assert(property, { seed: 1, numRuns: 5000 });
});

test.each([
  ' telegram slack',
  ' telegram,slack',
  ' Telegram; SLACK # both',
  ' [telegram, "slack"]',
  " ['telegram', 'slack', 'slack']",
  ' “telegram slack”',
  '\n  - telegram # main\n  - slack',
  '\n- telegram\n# - email\n- slack',
  ' [\n  telegram,\n  slack\n  ]',
  ' telegram\n  slack',
])('channels:%j names both', (value) => {
  expect(writerWith(`${ON}\n${CHANNELS}:${value}\nname: W`).policy.channels).toEqual(['telegram', 'slack']);
});

test.each(['', '[]', '""'])('channels: %j gates every platform', (value) => {
  expect(writerWith(`${ON}\n${CHANNELS}: ${value}`).policy).not.toHaveProperty('channels');
});

test('auto_promote_after does not turn the trust ladder on', () => {
  const config = load({ [WRITER]: `${ON}\noutbound_policy.auto_promote_after: 3` });
  expect(config.personalities.get('writer').policy).toEqual({ approval: 'on', trustLadder: false });
  expect(config.warnings).toEqual([expect.stringContaining('does nothing without')]);
});

test.each([
  ...['Writer: posts news', '@name', '*', '[beta] bot', '#general', 'room #42 cleaner', '0123', 'He said "hi"'].map(
    (name) => [name, name],
  ),
  ['"C:\\Users\\me"', 'C:\\Users\\me'],
  ['"Say \\"hi\\""', 'Say "hi"'],
  ['Writer  # checked', 'Writer'],
  ['>\n  Two\n  lines: folded', 'Two lines: folded'],
])('name: %j is read as %j', (typed, name) => {
  expect(writerWith(`name: ${typed}`).name).toBe(name);
});

test.each([
  [
    `${ON}\n${CHANNELS}: telegram\noutbound_policy.approver_personality: brand-editor`,
    'approval required on telegram · reviewer: brand-editor · not covered: MCP tools, a2a_send',
  ],
  [
    `${ON}\noutbound_policy.trust_ladder: on\noutbound_policy.auto_promote_after: 3`,
    'approval required on every platform · trust ladder: on, promotes after 3 approved in a row · not covered: MCP tools, a2a_send',
  ],
  [`${SWITCH}: false`, 'not gated — send_message goes out as soon as the agent calls it'],
  ['name: W', 'not gated — send_message goes out as soon as the agent calls it'],
])('the publishing line of %j', (text, line) => {
  expect(publishingLine(writerWith(text).policy)).toBe(line);
});

test('a personality with no folder is shown as gated everywhere', () => {
  expect(publishingLine(undefined)).toBe('approval required on every platform · not covered: MCP tools, a2a_send');
});
