// Corrections and deletions of sent posts. Each has a record like a draft's, with a number and a text of its own. Those
// for several posts of one draft are a group, and share the number.
import { outcomeOf, rejectIfWaiting } from './actions.ts';
import { bodyOf, newRecord } from './proposals.ts';

const STORIES = [['correction'], ['deletion'], ['correction', 'deletion']];
const AMENDABLE = ['telegram', 'slack', 'discord'];

function amendmentOf({ id, direct, personality, platform, bot, token, chat }, number, kind) {
  return {
    ...{ number, amends: id, kind, words: 3, attended: true },
    ...{ direct, personality, platform, bot, token, chat, ...newRecord() },
  };
}

/** Amends those of one draft's posts that have been sent. `decide` is given all of one request's amendments. */
export async function amendPosts(fleet, posts, decide, random) {
  const amendable = posts.filter(({ id, platform }) => id && AMENDABLE.includes(platform));
  const states = await Promise.all(amendable.map((post) => outcomeOf(fleet, post)));
  const originals = amendable.filter((_, nth) => states[nth] === 'sent');
  if (originals.length === 0) return;
  const [id, ...also] = originals.map((original) => original.id);

  for (const kind of random.pick(STORIES)) {
    const number = fleet.nextNumber();
    const amendments = originals.map((original) => amendmentOf(original, number, kind));
    fleet.history.drafts.push(...amendments);
    const change = kind === 'deletion' ? { delete: true } : { body: bodyOf(amendments[0], 0), format: 'text' };
    const input = { id, also: also.length > 0 ? also : undefined, ...change, idempotencyKey: `amendment-${number}` };
    const { answer, result } = await random.pick([fleet.agent, fleet.person]).ask('amend', input);
    const ids = answer && (answer.items ?? [answer.item]).map((item) => item.id);
    for (const [nth, amendment] of amendments.entries())
      Object.assign(amendment, { id: ids?.[nth], group: input.also && ids, proposed: { result } });
    if (!answer) return;
    if (!amendments[0].direct) await decide(amendments);
    // One that is still open would stand in the way of the next.
    await Promise.all(amendments.map((one) => outcomeOf(fleet, one).then(() => rejectIfWaiting(fleet, one))));
  }
}
