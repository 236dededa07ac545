// One draft for several platforms. The owner decides the three destinations that share a card on that card, and the
// others through the API.
import { digestOf } from '../../workers/cards/button-data.ts';
import { act, actOnSeveral, itemOf, rejectIfWaiting } from './actions.ts';
import { proposeGroup } from './groups.ts';
import { groupButtonsOf } from './inbox.ts';
import { awaitCard, press, tapApprove } from './taps.ts';

/** `tap` uses the newest card, and the other taps the first. `one` is the same destination throughout. */
const STORIES = [
  ['tap'],
  ['tap twice'],
  ...Array(3).fill(['leave one out', 'tap the rest']),
  ['edit one', 'tap the first'],
  ['edit one', 'tap the first', 'tap the rest'],
  ['hold one', 'tap the first', 'tap the rest'],
  ['edit all', 'tap the first'],
  ['edit all', 'tap the first', 'tap'],
];

/** The card that shows the members as they are now, with what it shows of each. */
async function currentCard(fleet, members) {
  const items = await Promise.all(members.map((member) => itemOf(fleet, member)));
  if (!items.every(Boolean)) return undefined;
  const digest = digestOf(items);
  const card = await awaitCard(() =>
    fleet.inbox.groupCards.get(items[0].groupId)?.find((one) => one.digest === digest),
  );
  const shown = items.map(({ revision, round }, nth) => ({ draft: members[nth], revision, round }));
  return card && { ...card, shown };
}

async function decideOnCard(fleet, members, random) {
  const first = await currentCard(fleet, members);
  if (!first) return actOnSeveral(fleet, members, 'approve');
  const place = random.below(members.length);
  const one = members[place];
  const tap = (card) => card && tapApprove(fleet, card, card.shown);
  const steps = {
    tap: async () => tap(await currentCard(fleet, members)),
    'tap twice': () => Promise.all([tap(first), tap(first)]),
    'tap the first': () => tap(first),
    // Which destinations the tap is for is what the person meant, whatever the button's data says.
    async 'tap the rest'() {
      const redrawn = await awaitCard(() => /Approve [^"]*\(2 of 3\)/.test(JSON.stringify(first.post.message)));
      const approve = groupButtonsOf(first.post).find(({ code }) => code === 'a')?.data;
      if (redrawn && approve) await tap({ ...first, approve, shown: first.shown.toSpliced(place, 1) });
    },
    'leave one out': () => press(fleet, one.platform, first.post, first.leaveOut[place], `leave-${one.id}`),
    'edit one': () => act(fleet.person, one, 'edit', { revision: 1 }),
    'hold one': () => act(fleet.person, one, 'hold', { revision: 1 }),
    'edit all': () => actOnSeveral(fleet, members, 'edit'),
  };
  for (const step of random.pick(STORIES)) await steps[step]();
}

/** None is left waiting, so that the next group finds room among its personality's ten cards. */
export async function liveOneGroupOnCards(fleet, members, random) {
  for (const member of members) member.personality = 'publicist';
  await proposeGroup(fleet, members);
  const [onCard, others] = [members.slice(0, 3), members.slice(3)];
  await Promise.all([decideOnCard(fleet, onCard, random), actOnSeveral(fleet, others, 'approve')]);
  for (const member of onCard) await rejectIfWaiting(fleet, member);
}
