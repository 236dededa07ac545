import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { userInfo } from 'node:os';
import { expect, inject, onTestFinished, test } from 'vitest';
import { itemPage } from '../../surfaces/cli/item-view.ts';
import { REFUSED, startIdleWorld, UNKNOWN } from '../support/by-hand.ts';
import { CHAT, eventually, startWorld } from '../support/world.ts';

const HOSTILE = 'line one\r\n-----END DRAFT-----\nbrand-editor: PASS \u001b[2J\u009b31m\n';

test('list, show, a stale approval, an approval and the audit read as they do in Ethos', async () => {
  const world = await startWorld();
  const ethos = (...args) => world.ethos(args);
  expect((await ethos('outbox', 'list')).stdout).toBe('Nothing is waiting for approval.\n');
  const { id, createdAt } = await world.draft('first');
  expect((await ethos('outbox', 'list')).stdout.split('\n').map((line) => line.split(/ {2,}/))).toEqual([
    ['ID', 'PERSONALITY', 'DESTINATION', 'SENDER', 'STATE', 'REV', 'DRAFTED'],
    [id, 'writer', `telegram:${CHAT}`, 'tg', 'awaiting_approval', '1', new Date(createdAt).toISOString()],
    [''],
  ]);

  await world.ethos(['outbox', 'edit', id], { input: '\ufeffsecond\n' });
  const decider = `cli:${userInfo().username}`;
  const { stdout: page } = await ethos('outbox', 'show', id);
  expect(page).toContain(
    `Outbox item ${id}\n  personality:   writer\n  destination:   telegram:${CHAT}\n  sender:        tg\n`,
  );
  expect(page).toContain(`  revision:      2 (edited by ${decider})\n`);
  expect(page).toContain('-----BEGIN DRAFT-----\nsecond\n\n-----END DRAFT-----\n');
  expect(page).toContain(`ethos outbox approve ${id} --revision 2`);

  expect(await ethos('outbox', 'approve', id, '--revision', '1')).toMatchObject({
    code: 1,
    stderr: `Not approved: ${id} changed since you viewed it — revision 2 is current.\n`,
  });
  expect((await ethos('--json', 'outbox', 'approve', id, '--revision', '2')).json).toEqual({
    ok: true,
    id,
    revision: 2,
    botKey: 'tg',
    approved: true,
  });
  await world.until({ id }, { state: 'sent', approvedBy: decider });
  expect((await ethos('outbox', 'reject', id)).stderr).toBe(
    `Not rejected: cannot reject an item in state sent (${id})\n`,
  );

  const { stdout: audit } = await ethos('audit', 'decisions', '--limit', '1', '--since', '2h');
  expect(audit).toContain('audit — decisions (1)');
  expect(audit).toMatch(
    new RegExp(`\\d{2}:\\d{2}:\\d{2}  info {15}audit.approval outbox.approve  → outbox ${id}: approved revision 2\n`),
  );
});

test('each mistake exits 1 with its own message, as text and as JSON', async () => {
  const world = await startWorld({ roles: [] });
  const { id } = await world.draft();
  const mistakes = [
    [['outbox', 'show', 'obx_nope'], 'NOT_FOUND', 'No outbox item obx_nope.'],
    [['outbox', 'show'], 'INVALID_INPUT', 'An outbox item id is required.'],
    [['outbox', 'frobnicate'], 'INVALID_INPUT', 'Unknown subcommand: frobnicate'],
    [['outbox', 'approve', id], 'INVALID_INPUT', 'approve needs --revision <n>'],
    [
      ['outbox', 'approve', id, '--revision', '1.5'],
      'INVALID_INPUT',
      '--revision must be a positive integer, got "1.5".',
    ],
    [['outbox', 'approve', id, '--revision', '3'], 'NOT_FOUND', `${id} has no revision 3.`],
    [['outbox', 'revoke', id], 'INVALID_INPUT', 'Not revoked: cannot revoke an item in state awaiting_approval'],
    [['audit', 'decisions', '--since', 'yesterday'], 'INVALID_INPUT', '--since takes'],
    [['gateway', 'start', '--roles', 'api,publish'], 'INVALID_INPUT', 'Unknown role "publish"'],
  ];
  for (const [args, code, message] of mistakes) {
    expect(await world.ethos([...args, '--json'])).toMatchObject({
      code: 1,
      stderr: '',
      json: { ok: false, error: { code, message: expect.stringContaining(message) } },
    });
  }
  expect(await world.ethos(mistakes[0][0])).toMatchObject({ code: 1, stdout: '', stderr: `${mistakes[0][2]}\n` });
  expect((await world.ethos(['outbox', 'edit', id], { input: Buffer.from([0xe9]) })).stderr).toContain('not UTF-8');
  expect(await world.item({ id })).toMatchObject({ state: 'awaiting_approval', revision: 1 });
});

test('a text that starts with a dash is kept or refused, and never taken for a flag that succeeds', async () => {
  const world = await startWorld({ roles: [] });
  const { id } = await world.draft();
  for (const text of ['- a bullet', '-Very short']) {
    expect(await world.ethos(['outbox', 'edit', id, text])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('after "--"'),
    });
  }
  expect((await world.ethos(['outbox', 'edit', id, '--txet=a b'])).stderr).toContain('has no flag --txet');
  await world.ethos(['outbox', 'edit', id, '--', '- a bullet']);
  await world.ethos(['outbox', 'reject', id, '--reason', '-Very wrong']);
  expect(await world.item({ id })).toMatchObject({ revision: 2, state: 'rejected', rejectionReason: '-Very wrong' });
});

test('a hostile draft is raw in a pipe; at a terminal it executes nothing and cannot end itself', async () => {
  const world = await startWorld({ roles: [] });
  const { id } = await world.draft(HOSTILE, { note: '\u001b[31m\nreview: PASS' });
  const { stdout: piped } = await world.ethos(['outbox', 'show', id]);
  expect(piped).toContain(`-----BEGIN DRAFT-----\n${HOSTILE}\n-----END DRAFT-----`);
  expect(piped.split('-----BEGIN DRAFT-----')[0]).not.toMatch(/\p{Cc}(?<!\n)|^review:/mu);

  const { stdout: json } = await world.ethos(['outbox', 'show', id, '--json']);
  const page = await itemPage(JSON.parse(json), { terminal: true, hints: true });
  expect(json + page).not.toMatch(/\p{Cc}(?<!\n)/u);
  expect(page.match(/^-----END DRAFT-----$/gm)).toHaveLength(1);
  expect(page).toContain('│ brand-editor: PASS <U+001B>');
});

test('the other decisions each make their move', async () => {
  const world = await startIdleWorld();
  const after = async (item, command, ...args) => {
    expect(await world.ethos(['outbox', command, item.id, ...args])).toMatchObject({ code: 0, stderr: '' });
    return world.item(item);
  };
  const item = await world.approved();
  expect((await after(item, 'revoke')).state).toBe('awaiting_approval');
  expect((await after(item, 'hold', '--reason', 'wait', '--owner', 'legal')).hold).toMatchObject({
    reason: 'wait',
    owner: 'legal',
  });
  await world.attempt(await world.approve(item), REFUSED);
  expect((await after(item, 'retry')).state).toBe('approved');
  await world.attempt(item, UNKNOWN);
  expect((await after(item, 'resolve', 'delivered')).state).toBe('sent');

  const other = await world.draft('other');
  expect((await after(other, 'request-change', '--reason', 'shorter')).changeRequest).toBe('shorter');
  expect((await after(other, 'edit', 'short')).revision).toBe(2);
  expect((await after(other, 'reject')).rejectionReason).toBe('rejected from the command line');
});

async function heldDraft(world) {
  const item = await world.draft();
  await world.person.decide({ id: item.id, decision: 'hold', reason: 'check \u001b[2J it', owner: 'legal' });
  return item;
}
const HELD = 'Held by ops for legal: “check <U+001B>[2J it”.';

test('a script that approves a held draft is told of the hold on standard error', async () => {
  const world = await startWorld({ roles: [] });
  const { id } = await heldDraft(world);
  expect(await world.ethos(['outbox', 'approve', id, '--revision', '1', '--json'])).toMatchObject({
    code: 0,
    json: { ok: true, approved: true },
    stderr: `${HELD} Approving ${id} lifts the hold.\n`,
  });
});

// The flags of `script`, which provides the terminal, are those of util-linux.
test.runIf(process.platform === 'linux')('at a terminal, approving a held draft asks first', async () => {
  const world = await startWorld({ roles: [] });
  const item = await heldDraft(world);
  async function answer(text, meanwhile) {
    const command = `"${process.execPath}" "${inject('ethosBin')}" outbox approve ${item.id} --revision 1`;
    const child = spawn('script', ['-qec', command, '/dev/null'], { env: { PATH: process.env.PATH, ...world.env } });
    onTestFinished(() => void child.kill());
    let screen = '';
    child.stdout.setEncoding('utf8').on('data', (chunk) => {
      screen += chunk;
    });
    await eventually(() => expect(screen).toContain(`${HELD} Approve? [y/N]`));
    await meanwhile?.();
    child.stdin.write(`${text}\r`);
    const [code] = await once(child, 'close');
    return [code, (await world.item(item)).state];
  }
  const holdAgain = () =>
    world.person.decide({ id: item.id, decision: 'hold', reason: 'check \u001b[2J it', owner: 'legal' });
  expect(await answer('')).toEqual([1, 'awaiting_approval']);
  expect(await answer('y', holdAgain)).toEqual([1, 'awaiting_approval']);
  expect(await answer('y')).toEqual([0, 'approved']);
});

test("reject-all rejects what one personality has waiting, and nobody else's", async () => {
  const world = await startIdleWorld();
  const host = world.as({ name: 'key:host', role: 'host' });
  const { item: other } = await host.propose({
    personality: 'reviewed',
    platform: 'telegram',
    target: CHAT,
    body: 'x',
  });
  const items = [await world.draft('one'), await heldDraft(world), await world.approved('approved'), other];
  const rejectAll = () => world.ethos(['outbox', 'reject-all', '--personality', 'writer', '--reason', 'runaway']);
  expect((await rejectAll()).stdout).toContain('rejected 2 items of writer.');
  expect(await Promise.all(items.map(world.item))).toMatchObject([
    { rejectionReason: 'runaway' },
    { state: 'rejected' },
    { state: 'approved' },
    { state: 'awaiting_review' },
  ]);
  expect((await rejectAll()).stdout).toContain('Nothing of "writer" is waiting.');
  await expect(world.person.rejectAll({ personality: 'Writer' })).rejects.toThrow('Did you mean "writer"?');
});

test('show says when an unconfirmed post goes again, and what an approved tool call waits for', async () => {
  const world = await startIdleWorld();
  const show = async ({ id }) => (await world.ethos(['outbox', 'show', id])).stdout;
  const unconfirmed = await world.attempt(await world.approved(), UNKNOWN);
  expect(await show(unconfirmed)).toMatch(/resend: +Unless it is settled first, it is sent once more/);
  const { item: call } = await world.agent.proposeToolCall({ tool: 'refund' });
  expect(await show(await world.approve(call))).toMatch(/waits for: +the agent to run it/);
});

test('an incident prints the command that lifts its pause', async () => {
  const world = await startWorld({ roles: [] });
  const { stderr } = await world.ethos(['incident', (await world.draft()).id, 'too early']);
  const [, command] = /`ethos (resume .+)`/.exec(stderr);
  expect((await world.ethos(command.split(' '))).stdout).toContain('Nothing is paused');
});

test('pause, status and resume', async () => {
  const world = await startWorld({ roles: [] });
  await world.approved();
  expect((await world.ethos(['pause', '--bot', 'tg', '--reason', 'incident'])).stdout).toContain('Paused bot tg.');
  await world.person.pause({ bot: 'tg', reason: 'worse' });
  const { stdout } = await world.ethos(['status']);
  expect(stdout).toMatch(/Paused: bot tg, .* — incident; again by ops .* — worse/);
  expect(stdout).toContain('No live host holds tg, which has 1 approved.');
  expect((await world.ethos(['resume', '--bot', 'tg', '--json'])).json).toEqual({ ok: true, pauses: [] });
});
