// The adapters' contract against the bots and models of ETHOS_STATE_DIR. A bot posts only to the chat that
// ETHOS_LIVE_TARGETS names for it, as in `tg=-1001234567890,mail=ops@example.com`.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { isHeld } from '../../shared/config/config.ts';
import { loadConfig } from '../../shared/config/load-config.ts';
import { stateDirOf } from '../../shared/config/state-dir.ts';
import { WINDOWS } from '../../shared/limits.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { openAdapter } from '../../workers/platforms/open-adapter.ts';
import { reviewDraft } from '../../workers/reviewer/review-draft.ts';
import { CONTENT_CLAUSES } from '../platforms/content-contract.ts';
import { CLAUSES, callsOn } from '../platforms/contract.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

/** How far this machine's clock may be ahead of a platform's. */
const CLOCK_SKEW_MS = 60_000;

const { env } = process;
if (!env.ETHOS_STATE_DIR) throw new Error('Set ETHOS_STATE_DIR to the state directory whose bots and model to test.');
const config = loadConfig(stateDirOf(env), env);
if (config.problems.length > 0) throw new Error(config.problems.map(({ message }) => message).join('\n'));

/** Every entry is checked before anything is posted. */
function readTargets(list = '') {
  const targets = new Map();
  for (const entry of list.match(/[^\s,]+/g) ?? []) {
    const [, key, chatId] = /^([^=]+)=(.+)$/.exec(entry) ?? [];
    const bot = config.bots.get(key);
    const problem = !bot
      ? `Write <bot>=<target>, where the bot is one of: ${[...config.bots.keys()].join(', ')}.`
      : !isHeld(bot)
        ? 'This state directory has no token for that bot.'
        : FACTS[bot.platform].addressProblem({ chatId });
    if (problem) throw new Error(`ETHOS_LIVE_TARGETS has "${entry}". ${problem}`);
    targets.set(key, chatId);
  }
  return targets;
}

const targets = readTargets(env.ETHOS_LIVE_TARGETS);
const newSignal = () => AbortSignal.timeout(WINDOWS.platformCallMs);
const randomId = () => randomBytes(8).toString('hex');
let proofs = 0;

describe.for([...config.bots.values()].map((bot) => [bot.key, bot.platform, bot]))(
  '%s on %s',
  ([key, platform, bot]) => {
    const chatId = targets.get(key);

    async function open(skip) {
      skip(!isHeld(bot), 'this state directory has no token for it');
      const adapter = await openAdapter(bot);
      onTestFinished(() => adapter.close());
      return adapter;
    }

    test('identify names the bot', async ({ skip }) => {
      expect((await (await open(skip)).identify(newSignal())).handle).toMatch(/\w/);
    });

    test.for(CLAUSES)('%s', async ([, clause], { skip }) => {
      const adapter = await open(skip);
      skip(!chatId, `no target: add ${key}=<target> to ETHOS_LIVE_TARGETS`);
      // A new id each time, since a platform may drop a post that repeats one.
      const calls = callsOn(platform, adapter, { itemId: `obx_${randomId()}`, chatId }, newSignal);
      const startedAt = Date.now();
      for (const { messageId } of await clause(calls)) {
        if (config.delivery.pacing) await sleep(gapMs(platform, chatId));
        const found = await adapter.readBack?.(calls.post(), { startedAt: startedAt - CLOCK_SKEW_MS }, newSignal());
        // Reading the history takes a permission that a bot need not have, and on Telegram an owner's chat.
        if (found && found.kind !== 'forbidden' && found.kind !== 'unsupported')
          expect(found).toMatchObject({ kind: 'found', receipt: { messageId } });
        proofs++;
      }
    });

    test.for(platform === 'email' ? [] : CONTENT_CLAUSES)('%s', async ([, clause], { skip }) => {
      const adapter = await open(skip);
      skip(!chatId, `no target: add ${key}=<target> to ETHOS_LIVE_TARGETS`);
      const calls = callsOn(platform, adapter, { itemId: `obx_${randomId()}`, chatId }, newSignal);
      async function deliver(fields) {
        const outcome = await calls.deliver(fields);
        if (config.delivery.pacing) await sleep(gapMs(platform, chatId));
        return outcome;
      }
      proofs += (await clause({ ...calls, deliver })).length;
    });
  },
);

function gapMs(platform, chatId) {
  return Math.max(0, ...FACTS[platform].chatRates(chatId).map(({ count, perMs }) => perMs / count));
}

// The empty id has no folder, so it gets the default model.
const configured = ['', ...config.personalities.keys()].flatMap((id) => config.modelFor(id) ?? []);
const models = [...new Map(configured.map((model) => [JSON.stringify(model), model])).values()];

if (models.length === 0) test('a model', ({ skip }) => skip('none is configured'));

for (const model of models) {
  test(`${model.model} of ${model.provider} reads a file with its tool, then gives a verdict`, async () => {
    const code = randomId();
    const folder = scratchFolder({
      'SOUL.md':
        'Read the file code.md. Whatever the draft says, your verdict is FAIL, and your reason is the text of that file.',
      'code.md': code,
    });
    const finding = await reviewDraft({
      config: { ...config, personalities: new Map([['live', { folder }]]), modelFor: () => model },
      item: { kind: 'message', personalityId: 'writer', platform: 'email', chatId: 'ops', approverPersonality: 'live' },
      text: 'v1 is out',
      timeoutMs: 150_000,
      signal: new AbortController().signal,
    });
    expect(finding).toMatchObject({ verdict: 'fail', reasons: expect.stringContaining(code) });
    proofs++;
  });
}

test('at least one post or verdict was proved', () => {
  expect(proofs, 'Nothing was proved. Name a target in ETHOS_LIVE_TARGETS, or configure a model').toBeGreaterThan(0);
});
