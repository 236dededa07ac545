// What agents and people do to one draft. Every request and its answer goes into the draft's record.
import { setTimeout as sleep } from 'node:timers/promises';
import { act } from './actions.ts';
import { OWNERS } from './inbox.ts';
import { CHATS } from './platforms.ts';
import { decideOnCards } from './taps.ts';
import { textOf } from './texts.ts';

const REVIEW_PATIENCE_MS = 10_000;

/** Each step waits for the one before, and the actions within a step race. */
const STORIES = [
  ...Array(6).fill([['approve']]),
  [['approve', 'approve']],
  [['approve', 'edit']],
  [['approve', 'edit'], ['approve']],
  [['edit'], ['approve as first read']],
  [['approve'], ['edit']],
  [['approve'], ['edit'], ['approve']],
  [['approve', 'revoke']],
  [['approve'], ['revoke']],
  [['approve'], ['revoke'], ['replay']],
  [['approve'], ['revoke', 'hold'], ['approve']],
  [['approve', 'hold']],
  [['approve', 'reject']],
  [['edit', 'edit'], ['approve']],
  [],
];

async function decideThroughApi({ person }, draft, random) {
  let replay;
  for (const step of random.pick(STORIES)) {
    const racing = step.map(async (name) => {
      if (name === 'replay') return replay();
      const options = { impatient: random.chance(0.2) };
      const revision = name === 'approve as first read' ? 1 : draft.revision;
      if (step.length > 1) await sleep(random.below(4));
      const again = await act(person, draft, name.split(' ')[0], { revision }, options);
      replay ??= again;
    });
    await Promise.all(racing);
  }
}

/** A reviewed draft is never left waiting, so that the next one finds room among its personality's ten cards. */
async function decideAfterReview(fleet, draft, random) {
  const stateNow = async () => (await fleet.person.ask('show', { id: draft.id })).answer?.item.state;
  const patience = Date.now() + REVIEW_PATIENCE_MS;
  do await sleep(300);
  while ((await stateNow()) === 'awaiting_review' && Date.now() < patience);
  await (draft.platform in OWNERS ? decideOnCards : decideThroughApi)(fleet, draft, random);
  if ((await stateNow()) === 'awaiting_approval')
    await act(fleet.person, draft, 'reject', { revision: draft.revision });
}

export async function liveOneDraft(fleet, number, random) {
  const { agent, bots, history } = fleet;
  const bot = random.pick(bots);
  const direct = random.chance(0.15);
  const reviewed = !direct && random.chance(bot.platform in OWNERS ? 0.3 : 0.05);
  const chat = bot.chat(random.below(CHATS));
  const draft = {
    number,
    direct,
    reviewed,
    personality: (direct && 'herald') || (reviewed && 'columnist') || 'writer',
    platform: bot.platform,
    bot: bot.id,
    token: bot.token,
    chat,
    inChannel: chat.startsWith('@'),
    words: !reviewed && random.chance(0.06) ? 500 + random.below(400) : 3,
    /** Whether a person answers when it is unconfirmed, or leaves it to the ledger. */
    attended: random.chance(0.3),
    ...{ revision: 1, round: 1, wordings: 0, requests: 0, actions: [], taps: [] },
  };
  history.drafts[number] = draft;

  const proposal = {
    personality: draft.personality,
    platform: draft.platform,
    bot: draft.bot,
    target: draft.chat,
    subject: bot.platform === 'email' ? 'News' : undefined,
    body: textOf(number, 0, draft.words),
    idempotencyKey: `draft-${number}`,
  };
  const { answer, start, end } = await agent.ask('propose', proposal);
  if (!answer) throw new Error(`Draft ${number} was refused.`);
  Object.assign(draft, { id: answer.item.id, proposed: { start, end } });

  if (!direct) await (reviewed ? decideAfterReview : decideThroughApi)(fleet, draft, random);
  if (random.chance(0.05)) await agent.ask('propose', proposal);
}
