// One draft for several chats. Each chat has a record of its own, and all share the draft's number and text.
import { act, actOnSeveral } from './actions.ts';
import { proposalOf, propose } from './proposals.ts';

/** Each step waits for the one before, and the actions within a step race. `one` acts on the last member alone. */
const STORIES = [
  [['approve all']],
  [['approve all', 'edit one']],
  [['approve all', 'reject one']],
  [['approve all', 'reject all']],
  [['reject one'], ['approve all']],
  [['edit one'], ['approve all']],
  [['edit all'], ['approve all']],
  [['edit all', 'approve all']],
];

const targetOf = ({ platform, chat }) => `${platform}:${chat}`;

function proposalFor(members) {
  const [first] = members;
  const proposal = proposalOf(members.find(({ platform }) => platform === 'email') ?? first);
  const bot = members.every((member) => member.bot === first.bot) ? first.bot : undefined;
  return {
    ...proposal,
    platform: undefined,
    target: undefined,
    bot,
    to: members.map(targetOf),
    idempotencyKey: `group-${first.number}`,
  };
}

export async function proposeGroup({ agent, history }, members) {
  const { answer, start, end } = await agent.ask('propose', proposalFor(members));
  const group = answer.items.map(({ id }) => id);
  for (const [place, member] of members.entries()) {
    history.drafts.push(Object.assign(member, { id: group[place], group, proposed: { start, end } }));
  }
}

/** The last chat has just had this text rejected, so the store must turn down the whole group. */
async function proposeInVain(fleet, members) {
  const last = members.at(-1);
  await propose(fleet, last);
  await act(fleet.person, last, 'reject', { revision: 1 });
  if (last.actions[0].result !== 'acknowledged') return;
  await fleet.agent.ask('propose', proposalFor(members));
  last.refusedGroup = true;
}

export async function liveOneGroup(fleet, members, random) {
  if (random.chance(0.25)) return proposeInVain(fleet, members);
  await proposeGroup(fleet, members);
  await decideTogether(fleet, members, random);
}

export async function decideTogether(fleet, members, random) {
  for (const step of random.pick(STORIES)) {
    const racing = step.map((name) => {
      const [action, who] = name.split(' ');
      if (who === 'one') return act(fleet.person, members.at(-1), action, { revision: members.at(-1).revision });
      return actOnSeveral(fleet, members, action, { impatient: random.chance(0.2) });
    });
    await Promise.all(racing);
  }
}
