// One draft for several chats of a bot. Each chat has a record of its own, and all share the draft's number and text.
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

const proposalFor = (members, key) => ({
  ...proposalOf(members[0]),
  ...{ platform: undefined, target: undefined, to: members.map(targetOf), idempotencyKey: key },
});

/** The last chat has just had this text rejected, so the store must turn down the whole group. */
async function proposeInVain(fleet, members) {
  const last = members.at(-1);
  await propose(fleet, last);
  await act(fleet.person, last, 'reject', { revision: 1 });
  if (last.actions[0].result !== 'acknowledged') return;
  await fleet.agent.ask('propose', proposalFor(members, `group-${last.number}`));
  last.refusedGroup = true;
}

export async function liveOneGroup(fleet, members, random) {
  const { agent, person, history } = fleet;
  if (random.chance(0.25)) return proposeInVain(fleet, members);
  const { answer, start, end } = await agent.ask('propose', proposalFor(members, `group-${members[0].number}`));
  for (const [nth, member] of members.entries()) {
    history.drafts.push(Object.assign(member, { id: answer.items[nth]?.id, proposed: { start, end } }));
  }
  for (const step of random.pick(STORIES)) {
    const racing = step.map((name) => {
      const [action, who] = name.split(' ');
      if (who === 'one') return act(person, members.at(-1), action, { revision: members.at(-1).revision });
      return actOnSeveral(fleet, members, action, { impatient: random.chance(0.2) });
    });
    await Promise.all(racing);
  }
}
