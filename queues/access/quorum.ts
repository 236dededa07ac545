import { plural } from '../../shared/describe.ts';
import { mayDecide, type Quorum } from '../../shared/model/person.ts';
import { maySee } from '../../shared/principal.ts';
import type { Request } from '../outbox.ts';
import type { Store } from '../store.ts';
import { readPerson } from './identity.ts';

/** people.lua keeps, for each personality and for `*`, who may decide, scored by when their access ends. */
async function countDeciders(store: Store, personality: string, now: number): Promise<number> {
  const count = (scope: string) =>
    store.read((redis) => redis.zcount(store.key(`deciders:${scope}`), `(${now}`, '+inf'));
  const [forAll, forThisOne] = await Promise.all([count('*'), count(personality)]);
  return forAll + forThisOne;
}

/** Why nobody could satisfy a personality's policy, if that is so. */
export async function quorumProblem(store: Store, personality: string, { approvals, required = [] }: Quorum) {
  const [now, ...named] = await Promise.all([store.now(), ...required.map((id) => readPerson(store, id))]);
  const fix = 'Add them with `ethos people add`, or change outbound_policy';
  const absent = required.filter((_, index) => !named[index] || !mayDecide(named[index], personality, now));
  if (absent.length > 0) {
    return `Nobody could approve for "${personality}": it requires ${absent.join(', ')}, and no person of that name may decide for it. ${fix}.required_approvers.`;
  }
  const deciders = await countDeciders(store, personality, now);
  if (deciders >= approvals) return undefined;
  return `Nobody could approve for "${personality}": it needs ${plural(approvals, 'approval')}, and only ${deciders} of the people may decide for it. ${fix}.approvals.`;
}

/** The same for each personality of this host that the caller may see. Nothing if there is no problem. */
export async function quorumProblems({ store, config, principal }: Request): Promise<string[] | undefined> {
  const checks = [...config.current().personalities.values()].map(
    ({ id, policy: { quorum } }) => quorum && maySee(principal, id) && quorumProblem(store, id, quorum),
  );
  const problems = (await Promise.all(checks)).filter((problem) => typeof problem === 'string');
  return problems.length > 0 ? problems : undefined;
}
