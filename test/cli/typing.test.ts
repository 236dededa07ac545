import { execFileSync } from 'node:child_process';
import { expect, inject, test } from 'vitest';
import { runEthos } from '../support/run-ethos.ts';
import { atTerminal } from '../support/terminal.ts';
import { CHAT, GATED, startWorld } from '../support/world.ts';

test('a unique prefix names its item, and one that a decided item shares decides nothing', async () => {
  const world = await startWorld({ roles: [] });
  // Of 17 ids, two start with the same digit.
  const ids = [];
  for (let n = 0; n < 17; n++) ids.push((await world.draft(`draft ${n}`)).id);
  const [rejected, waiting] = ids
    .filter((id, _, all) => all.some((other) => other !== id && other[4] === id[4]))
    .sort();

  const { json } = await world.ethos(['outbox', 'reject', rejected.slice(0, -1), '--json']);
  expect(json).toEqual({ ok: true, id: rejected, rejected: true });

  const ambiguous = await world.ethos(['outbox', 'approve', waiting.slice(0, 5), '--revision', '1']);
  expect(ambiguous.code).toBe(1);
  expect(ambiguous.stderr).toContain(`${rejected}  rejected`);
  expect(ambiguous.stderr).toContain(`${waiting}  awaiting_approval`);
  expect((await world.ethos(['outbox', 'reject', waiting.slice(4, 9)])).stderr).toContain('No outbox item');
  expect(await world.item({ id: waiting })).toMatchObject({ state: 'awaiting_approval' });

  const approved = await world.ethos(['outbox', 'approve', `${waiting.slice(4, 12)}:1`, '--json']);
  expect(approved.json).toMatchObject({ id: waiting, approved: true });
});

test("a refusal with an agent's key exported names its role, even for an item that it cannot see, and says to unset it", async () => {
  const world = await startWorld({ roles: ['api'] });
  const { id } = await world.draft();
  const { key } = await world.person.createKey({ name: 'exported', role: 'agent', personalities: ['writer'] });
  const env = { ETHOS_URL: world.url, ETHOS_KEY: key };
  const { stderr } = await runEthos(['outbox', 'approve', id.slice(0, 10), '--revision', '1'], env);
  expect(stderr).toMatch(/this one's is agent.*\n.*`unset ETHOS_URL ETHOS_KEY`/);

  const { key: stranger } = await world.person.createKey({ name: 'other', role: 'agent', personalities: ['other'] });
  const commands = [`approve ${id}:1`, `hold ${id} --reason x`, `edit ${id} x`, `revoke ${id}`];
  const refusals = await Promise.all(
    commands.map((line) => runEthos(['outbox', ...line.split(' ')], { ...env, ETHOS_KEY: stranger })),
  );
  for (const refusal of refusals) expect(refusal.stderr).toContain("this one's is agent");
  await expect(world.person.createKey({ name: 'k', role: 'boss', colour: 1 })).rejects.toThrow(
    /^role: must be one of .*agent.*; there is no field "colour"$/,
  );
});

test("`ethos send` names the key's role before it reads a text or a file", async () => {
  const world = await startWorld({ roles: ['api'] });
  const env = { ETHOS_URL: world.url, ETHOS_KEY: await world.key('approver') };
  const notUtf8 = Buffer.from([0xff]);
  const refusals = await Promise.all([
    runEthos(['send', `telegram:${CHAT}`], env, notUtf8),
    runEthos(['send', `telegram:${CHAT}`, 'hi', '--attach', 'missing.png'], env),
  ]);
  for (const refusal of refusals) expect(refusal.stderr).toContain("this one's is approver");
});

test.each([
  ['approve obx_1 --revision 1', 'Unknown subcommand: approve\n(Did you mean `ethos outbox approve`?)'],
  ['outbox status', 'Unknown subcommand: status\n(Did you mean `ethos status`?)'],
  ['outbox list --order up', '--order takes one of oldest, newest; got "up".'],
  ['outbox list --limt 1', 'This command has no flag --limt. Did you mean --limit?'],
  ['outbox hold obx_1', 'This command needs --reason <text>.'],
])('`ethos %s` says what to type', async (line, message) => {
  expect(await runEthos(line.split(' '), {})).toMatchObject({ code: 1, stderr: `${message}\n` });
});

test('help puts each command under a task', async () => {
  const { stdout } = await runEthos(['--help'], {});
  expect(stdout).toMatch(/\nGet started:\n {2}demo /);
  expect(stdout.split('Other:')[1].match(/(?<=^ {2})\w+/gm)).toEqual(['completion', 'precompile', 'help']);
});

test('bash completes commands, flags and their values', () => {
  const script = `
    ethos() { "${process.execPath}" "${inject('ethosBin')}" "$@"; }
    eval "$(ethos completion bash)"
    tab() { COMP_WORDS=(ethos "$@"); COMP_CWORD=$#; _ethos; echo "\${COMPREPLY[*]}"; }
    tab outbox app; tab outbox approve --rev; tab outbox list --order ''; tab outbox resolve obx_1 ''; tab outbox import ''; tab help outb`;
  const offered = execFileSync('bash', ['-c', script], { encoding: 'utf8' });
  expect(offered).toBe('approve\n--revision\noldest newest\ndelivered resend abandon\n\noutbox\n');
});

test.each([
  // Bash splits a word at "=", and replaces only what follows it. Zsh and fish keep the word whole.
  ['outbox list --order =', 'oldest newest'],
  ['outbox list --order = n', 'newest'],
  ['outbox list --order=', '--order=oldest --order=newest'],
  ['outbox list --order=n', '--order=newest'],
  ['outbox list --order=newest --al', '--all'],
  ['outbox list --json=', ''],
])('`%s` is completed with "%s"', async (line, offered) => {
  const { stdout } = await runEthos(['__complete', '--', ...line.split(' ')], {});
  expect(stdout.trim().replaceAll('\n', ' ')).toBe(offered);
});

// The flags of `script`, which provides the terminal, are those of util-linux.
test.runIf(process.platform === 'linux')('only a terminal gets local times and short hashes', async () => {
  const world = await startWorld({ roles: [] });
  const { id, contentHash, createdAt } = await world.draft();
  const env = { PATH: process.env.PATH, ...world.env, TZ: 'Asia/Tokyo' };
  const command = `"${process.execPath}" "${inject('ethosBin')}" outbox show ${id}`;
  const screen = execFileSync('script', ['-qec', command, '/dev/null'], { env, encoding: 'utf8' });
  expect(screen).toMatch(/drafted: .*\d\d:\d\d Asia\/Tokyo/);
  expect(screen).toContain(`content hash:  ${contentHash.slice(0, 12)}\r\n`);
  const { stdout } = await runEthos(['outbox', 'show', id], env);
  expect(stdout).toContain(`${contentHash}\n  drafted:       ${new Date(createdAt).toISOString()}\n`);
});

test.runIf(process.platform === 'linux')(
  'trust and the audit log name the destination, and a rule is confirmed',
  async () => {
    const files = { 'personalities/writer/config.yaml': `${GATED}outbound_policy.trust_ladder: true\n` };
    const world = await startWorld({ roles: [], files, settings: { 'destinations.news.to': `telegram:${CHAT}` } });
    const { id } = await world.draft();
    await world.ethos(['outbox', 'edit', id, '-'], { input: 'piped' });
    expect((await world.person.show({ id })).revision.text).toBe('piped');
    expect((await world.ethos(['outbox', 'approve', `${id}:2`, '--always'])).stdout).toContain(
      `From now on writer posts to news (telegram:${CHAT})`,
    );
    await atTerminal(['trust', 'list'], world.env).shows(/^DESTINATION +SCOPE.*\s+news +writer\|/);
    expect((await world.ethos(['audit', 'decisions'])).stdout).toContain(`news (telegram:${CHAT})`);

    const adding = atTerminal(['gate', 'rule', 'add', 'writer', 'pay', '--allow', 'true'], world.env);
    await adding.shows(/Save this allow rule\? \[y\/N\]/);
    adding.press('\r');
    expect(await adding.exited).toBe(1);
    expect((await world.person.rules({})).rules).toEqual([]);
  },
);
