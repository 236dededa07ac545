// What agents and people do to one draft. Every request and its answer goes into the draft's record.
import { setTimeout as sleep } from 'node:timers/promises';
import { act, outcomeOf, rejectIfWaiting, stateOf } from './actions.ts';
import { amendPosts } from './amendments.ts';
import { damageFile, uploadFiles } from './files.ts';
import { isPublicists } from './gateways.ts';
import { liveOneGroupOnCards } from './group-cards.ts';
import { decideTogether, liveOneGroup } from './groups.ts';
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
  const patience = Date.now() + REVIEW_PATIENCE_MS;
  do await sleep(300);
  while ((await stateOf(fleet, draft)) === 'awaiting_review' && Date.now() < patience);
  await (draft.platform in OWNERS ? decideOnCards : decideThroughApi)(fleet, draft, random);
  await rejectIfWaiting(fleet, draft);
}

/** Returns a function that gives the draft's record for a bot's nth chat. */
function newDraft({ nextNumber }, platform, has, random) {
  const direct = has('direct sends', 0.15);
  const reviewed = !direct && has('reviews', platform in OWNERS ? 0.3 : 0.05);
  const draft = {
    number: nextNumber(),
    direct,
    reviewed,
    personality: (direct && 'herald') || (reviewed && 'columnist') || 'writer',
    words: !reviewed && has('long texts', 0.06) ? 500 + random.below(400) : 3,
    /** Whether a person answers when it is unconfirmed, or leaves it to the ledger. */
    attended: random.chance(0.3),
  };
  return ({ id, platform, token, chat }, nth) => ({
    ...draft,
    ...{ platform, bot: id, token, chat: chat(nth), inChannel: chat(nth).startsWith('@') },
    ...newRecord(),
  });
}

export async function liveOneDraft(fleet, random) {
  const { plan, bots } = fleet;
  const has = (traffic, share) => random.chance(plan.shareOf(traffic, share));
  const bot = random.pick(bots.filter(({ platform }) => plan.hasPlatform(platform)));
  const draftTo = newDraft(fleet, bot.platform, has, random);
  const nth = random.below(CHATS);
  const draft = draftTo(bot, nth);
  const { direct, reviewed, platform } = draft;
  const isOrdinary = !direct && !reviewed;
  const amend = (posts) =>
    amendPosts(
      fleet,
      posts,
      (all) => (all.length > 1 ? decideTogether(fleet, all, random) : decideThroughApi(fleet, all[0], random)),
      random,
    );
  async function liveAsGroup(live, senders) {
    const members = senders.map((sender, offset) => draftTo(sender, (nth + offset) % CHATS));
    await live(fleet, members, random);
    if (has('amendments', 0.5)) await amend(members);
  }
  if (isOrdinary && has('groups', 0.12)) return liveAsGroup(liveOneGroup, [bot, bot, bot]);
  if (isOrdinary && draft.words === 3 && platform in OWNERS && has('group cards', 0.12)) {
    // Three chats share a card, and two more are on other platforms.
    const own = bots.find((one) => one.platform === platform && isPublicists(one));
    const others = random.shuffled(bots.filter((one) => one !== own && isPublicists(one))).slice(0, 2);
    return liveAsGroup(liveOneGroupOnCards, [own, own, own, ...others]);
  }

  let decide = reviewed ? decideAfterReview : decideThroughApi;
  if (draft.words === 3 && has('files', 0.15)) draft.files = await uploadFiles(fleet, draft, random);
  if (isOrdinary && has('schedules', 0.15)) {
    decide = random.pick([decide, decide, approveAfterItsTime, holdUntilOverdue]);
    // On a busy machine it takes seconds to propose and approve.
    draft.sendAt = Date.now() + (decide === approveAfterItsTime ? 500 : 3000 + random.below(3000));
    const { chat, inChannel } = draftTo(bot, CHATS + draft.number);
    if (decide === holdUntilOverdue) Object.assign(draft, { chat, inChannel });
  }
  if (!(await propose(fleet, draft))) return;
  if (draft.files && !direct && random.chance(0.4)) await damageFile(fleet, draft);
  if (!direct) await decide(fleet, draft, random);
  if (has('repeats', 0.05)) {
    // Once it is sent, only its Idempotency-Key tells the repeat from a new draft.
    if (random.chance(0.7)) await outcomeOf(fleet, draft);
    await fleet.agent.ask('propose', proposalOf(draft));
  }
  if (!reviewed && has('amendments', draft.words > 3 || draft.files ? 0.7 : 0.25)) await amend([draft]);
}
