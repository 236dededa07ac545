import { expect, test } from 'vitest';
import { principalOf, proofOf } from '../../queues/access/keys.ts';
import { principalOfSession } from '../../queues/access/sessions.ts';
import { sealAudit } from '../../queues/audit/seal.ts';
import { MINUTE } from '../../shared/limits.ts';
import { STATES } from '../../shared/model/life-cycle.ts';
import { ok } from '../archive/files.ts';
import { APPROVE } from '../cards/chats.ts';
import { CHAT, eventually, TELEGRAM_TOKEN } from '../support/world.ts';
import { ANSWERS, fileOf, OLD, oldItem, oldText, oldValue, startUpgradedWorld } from './fixture.ts';
import { startSetting } from './setting.ts';

const textsIn = (standIn, { chatId }) =>
  standIn.posts.filter((post) => post.chatId.replace('+', '') === chatId.replace('+', '')).map(({ text }) => text);

/** The API now also says that a person edited an item, and shows an approval as a vote unless it waits for the next. */
function withNewFields({ item, revisions }) {
  const { approvedBy: by, approvedAt: at, state } = item;
  const votes = by && by !== 'policy' && state !== 'failed' ? [{ by, at }] : undefined;
  return { ...item, votes, edited: revisions.at(-1).author !== 'agent' || undefined };
}

/** What the API has gained, and the end of an approval that can no longer be used. */
const DIFFERENCES = {
  'card owed': { deadline: oldItem('card owed').expiresAt },
  unconfirmed: { resendAt: expect.any(Number) },
  withdrawn: { expiresAt: undefined },
  'withdrawn in flight': { expiresAt: undefined },
  'restored in doubt': { expiresAt: undefined, delayReason: 'it was restored, so the rest waits for a person' },
};

test('every item of a 0.1.0 store reads as 0.1.0 answered it, field for field', async () => {
  const { world } = await startUpgradedWorld();
  expect(new Set(ANSWERS.map(({ item }) => item.state))).toEqual(
    new Set(STATES.filter((state) => state !== 'cancelled')),
  );
  for (const { name, item, attempts, revisions, rows } of ANSWERS) {
    const [shown, history] = [await world.person.show({ id: item.id }), await world.person.history({ id: item.id })];
    expect.soft(shown.item, name).toEqual({ ...withNewFields({ item, revisions }), ...DIFFERENCES[name] });
    expect.soft(shown.attempts, name).toEqual(attempts);
    expect
      .soft(history.revisions, name)
      .toMatchObject(revisions.map((one) => ({ ...one, text: oldText({ id: item.id, revision: one.revision }) })));
    expect.soft(history.rows.map(({ id }) => id)).toEqual(rows);
  }
  for (const state of STATES) {
    const listed = (await world.person.list({ state, limit: 200 })).items.map(({ id }) => id);
    const expected = ANSWERS.filter(({ item }) => item.state === state).map(({ item }) => item.id);
    expect(listed.toSorted()).toEqual(expected.toSorted());
  }
});

test('keys, sign-ins, pauses, trust, gates, repeats and the audit chain of 0.1.0 go on working', async () => {
  const { world } = await startUpgradedWorld();
  const { person, agent, store } = world;
  expect((await person.audit({ limit: 5 })).rows).toEqual(OLD.tables.audit);
  expect(await person.keys({})).toEqual(OLD.tables.keys);
  expect((await person.gates({})).gates).toMatchObject(OLD.tables.gates.gates);
  expect((await person.status({})).pauses).toEqual(OLD.tables.pauses);
  expect(await principalOf(store, proofOf(OLD.key))).toMatchObject({ role: 'approver' });
  expect(await principalOfSession(store, OLD.session)).toMatchObject({ role: 'approver' });

  expect((await agent.propose(OLD.keyed)).item.id).toBe(oldItem('card owed').id);
  await expect(agent.propose({ ...OLD.keyed, body: 'other' })).rejects.toThrow('Idempotency-Key');
  expect(await world.approve(oldItem('approved'), { idempotencyKey: 'decision' })).toMatchObject({ state: 'approved' });
  expect((await world.draft('carded')).id).toBe(oldItem('carded').id);
  expect((await world.draft('not canonical', { target: '@mixed_case' })).id).toBe(oldItem('not canonical').id);
  await expect(world.draft('rejected', { target: '@Rejected_News' })).rejects.toThrow('too early');
  await expect(world.draft('edited, rejected', { target: oldItem('edited, rejected').chatId })).rejects.toThrow(
    'reject',
  );

  const climb = (target) => world.agentOf('climber').propose({ platform: 'telegram', target, body: 'next' });
  await world.approve((await climb('@Streak_News')).item);
  expect((await person.trust({})).scopes.map(({ scope }) => scope).toSorted()).toEqual([
    'climber|send_message|telegram|@streak_news',
    'climber|send_message|telegram|@trusted_news',
  ]);

  const { id } = oldItem('call approved');
  expect((await agent.claim({ id })).arguments).toEqual({ name: 'call approved', to: [] });
  await expect(agent.claim({ id: oldItem('call running').id })).rejects.toThrow();
  expect((await agent.result({ id: oldItem('call running').id })).item.state).toBe('sent');

  await sealAudit(store);
  const seals = await store.read((redis) => redis.xrange(store.key('audit-seals'), '-', '+'));
  expect(seals.slice(0, -1)).toEqual(oldValue('audit-seals'));
  await ok(world, ['audit', 'verify']);
});

test('what 0.1.0 approved posts once, as approved, and nothing else does', async () => {
  const { world } = await startUpgradedWorld();
  const { telegram, person } = world;
  await world.start(['publisher', 'reconciler']);

  const whole = ['approved', 'approved second', 'not canonical', 'delayed', 'resend queued', 'voided, approved'];
  for (const name of [...whole, 'trusted', 'streak', 'email']) await world.until(oldItem(name), 'sent');
  expect(textsIn(telegram, oldItem('approved'))).toEqual(['approved', 'approved second']);
  expect(world.smtp.posts).toMatchObject([{ subject: 'Größe & more' }]);
  for (const [platform, sent] of Object.entries(OLD.firstParts)) {
    const item = oldItem(`partly sent to ${platform}`);
    await world.until(item, 'sent');
    // Telegram takes carriage returns out of what it is sent.
    const rest = oldText(item).slice(sent);
    expect(textsIn(world[platform], item)).toEqual([platform === 'telegram' ? rest.replaceAll('\r', '') : rest]);
  }

  // The claims of the 0.1.0 host run out. Only the one with no attempt proves that nothing was sent.
  world.shift(MINUTE);
  await world.until(oldItem('claimed'), 'sent');
  await world.until(oldItem('calling'), 'unconfirmed');
  await world.until(oldItem('withdrawn in flight'), 'unconfirmed');
  const posted = () => telegram.posts.filter(({ chatId }) => /^(-100[2-9]|-2|@)/.test(chatId)).map(({ text }) => text);
  expect(posted().toSorted()).toEqual([...whole, 'trusted', 'streak', 'claimed'].toSorted());

  await person.resume({ target: 'telegram:@Paused_News' });
  await person.resume({ target: 'telegram:-1004' });
  await person.retry({ id: oldItem('failed').id });
  await person.retry({ id: oldItem('partly failed').id });
  const waiting = ['edited', 'held', 'voided', 'revoked', 'reviewed', 'restored', 'from Ethos'];
  for (const name of waiting) await world.approve(oldItem(name));
  for (const name of [...waiting, 'paused', 'failed', 'partly failed']) await world.until(oldItem(name), 'sent');
  expect(textsIn(telegram, oldItem('edited'))).toEqual(['edited by a person']);
  expect(textsIn(world.discord, oldItem('partly failed'))).toEqual(['x']);
  const revised = await world.agent.revise({ id: oldItem('sent back').id, body: 'short' });
  expect(revised.item).toMatchObject({ state: 'awaiting_approval', revision: 2 });

  world.shift(11 * MINUTE);
  await world.until(oldItem('unconfirmed'), { state: 'sent', possibleDuplicate: true });
  await world.until(oldItem('redelivery queued'), { state: 'sent', possibleDuplicate: true });
  await world.until(oldItem('in review'), 'awaiting_approval');
  for (const name of ['withdrawn', 'withdrawn in flight', 'restored in doubt']) {
    expect(await world.item(oldItem(name))).toMatchObject({ state: 'unconfirmed' });
    expect(textsIn(telegram, oldItem(name))).toEqual([]);
  }
});

test('a card or a question that 0.1.0 sent still decides, and a card that it owed is sent', async () => {
  const { world, chat } = await startUpgradedWorld();
  const old = (name) => ({ token: TELEGRAM_TOKEN, message: OLD.cards[name] });
  const cursors = await world.store.read((redis) => redis.keys(world.store.key('notices:*')));
  expect(cursors).not.toEqual([]);
  await world.start(['cards', 'publisher']);

  await chat.tap(old('carded'), APPROVE);
  await world.until(oldItem('carded'), { state: 'sent', approvedBy: 'telegram:1001' });
  expect(textsIn(world.telegram, { chatId: CHAT })).toEqual(['carded']);
  // This card is from the item's second round, which 0.1.0 did not put in its buttons.
  await chat.tap(old('held'), '❌ Reject');
  await world.until(oldItem('held'), 'rejected');
  await chat.answer(chat.owner, old('question'), 'less jargon');
  await world.until(oldItem('asked about'), { state: 'changes_requested', changeRequest: 'less jargon' });

  await eventually(() =>
    expect(
      chat
        .cards()
        .map(({ text }) => text)
        .join(),
    ).toContain('card owed'),
  );
});

test('a backup of 0.1.0 restores whole', async () => {
  const { world } = await startSetting();
  const report = await ok(world, ['outbox', 'import', fileOf('backup.jsonl'), '--with-access']);
  expect(report).toMatchObject({ imported: ANSWERS.length, damaged: [] });
  for (const { name, item, revisions } of ANSWERS) {
    const shown = await world.person.show({ id: item.id });
    expect(shown.revision.text, name).toBe(oldText(item));
    const { contentHash, revision, parts, partsSent } = item;
    const isFinished = ['sent', 'rejected', 'expired', 'abandoned'].includes(item.state);
    if (isFinished) expect.soft(shown.item, name).toEqual(withNewFields({ item, revisions }));
    else expect.soft(shown.item, name).toMatchObject({ contentHash, revision, parts, partsSent, restored: true });
    expect(['approved', 'sending']).not.toContain(shown.item.state);
  }
  expect(await world.person.keys({})).toEqual(OLD.tables.keys);
  expect((await world.person.status({})).pauses).toEqual(OLD.tables.pauses);
  expect((await world.person.trust({})).scopes).toMatchObject([
    { scope: 'climber|send_message|telegram|@trusted_news' },
  ]);
  await ok(world, ['audit', 'verify']);

  const partly = oldItem('partly sent to slack');
  await world.person.retry({ id: partly.id });
  await world.start(['publisher']);
  await world.until(partly, 'sent');
  expect(textsIn(world.slack, partly)).toEqual([oldText(partly).slice(OLD.firstParts.slack)]);
});
