// What agents and people do to one draft. Every request and its answer goes into the draft's record.
import { setTimeout as sleep } from 'node:timers/promises';
import { act } from './actions.ts';
import { AMENDABLE, amendDraft } from './amendments.ts';
import { damageFile, uploadFiles } from './files.ts';
import { liveOneGroup } from './groups.ts';
import { OWNERS } from './inbox.ts';
import { CHATS } from './platforms.ts';
import { newRecord, proposalOf, propose } from './proposals.ts';
import { approveAfterItsTime, holdUntilOverdue } from './schedules.ts';
import { decideOnCards } from './taps.ts';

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

function newDraft({ bots, nextNumber }, random) {
  const bot = random.pick(bots);
  const direct = random.chance(0.15);
  const reviewed = !direct && random.chance(bot.platform in OWNERS ? 0.3 : 0.05);
  const draft = {
    number: nextNumber(),
    direct,
    reviewed,
    personality: (direct && 'herald') || (reviewed && 'columnist') || 'writer',
    platform: bot.platform,
    bot: bot.id,
    token: bot.token,
    words: !reviewed && random.chance(0.06) ? 500 + random.below(400) : 3,
    /** Whether a person answers when it is unconfirmed, or leaves it to the ledger. */
    attended: random.chance(0.3),
  };
  return (nth) => ({ ...draft, chat: bot.chat(nth), inChannel: bot.chat(nth).startsWith('@'), ...newRecord() });
}

export async function liveOneDraft(fleet, random) {
  const draftTo = newDraft(fleet, random);
  const nth = random.below(CHATS);
  const draft = draftTo(nth);
  const { direct, reviewed, platform } = draft;
  const isOrdinary = !direct && !reviewed;
  // The inbox does not read the cards of groups, so groups go where the owner is told by notices.
  if (isOrdinary && !(platform in OWNERS) && random.chance(0.2)) {
    return liveOneGroup(
      fleet,
      [0, 1, 2].map((offset) => draftTo((nth + offset) % CHATS)),
      random,
    );
  }

  let decide = reviewed ? decideAfterReview : decideThroughApi;
  if (draft.words === 3 && random.chance(0.15)) draft.files = await uploadFiles(fleet, draft, random);
  if (isOrdinary && random.chance(0.15)) {
    decide = random.pick([decide, decide, approveAfterItsTime, holdUntilOverdue]);
    // On a busy machine it takes seconds to propose and approve.
    draft.sendAt = Date.now() + (decide === approveAfterItsTime ? 500 : 4000 + random.below(8000));
    const { chat, inChannel } = draftTo(CHATS + draft.number);
    if (decide === holdUntilOverdue) Object.assign(draft, { chat, inChannel });
  }
  await propose(fleet, draft);
  if (draft.files && !direct && random.chance(0.4)) await damageFile(fleet, draft);
  if (!direct) await decide(fleet, draft, random);
  if (random.chance(0.05)) await fleet.agent.ask('propose', proposalOf(draft));
  if (!reviewed && AMENDABLE.includes(platform) && random.chance(draft.words > 3 || draft.files ? 0.7 : 0.25)) {
    await amendDraft(fleet, draft, decideThroughApi, random);
  }
}
