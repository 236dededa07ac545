import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inParallel, inTurn, median, post, type Section, timed } from './measure.ts';
import { plainHttp } from './plain-http.ts';
import { type Rig, withTelegram } from './rig.ts';

const ROUNDS = 300;
const POLICY = 'outbound_policy.approve_before_send: true\noutbound_policy.approvals: 2\n';

/** Makes each draft need the approval of two people, and gives a client for each. */
export async function requireTwoVoters(rig: Rig) {
  const voters = await inParallel(2, 1, async (index) => {
    const { name } = await rig.operator.setPerson({ name: `voter-${index}` });
    return plainHttp(`${rig.url}/api/v1`, (await rig.operator.createKey({ name, role: 'approver', person: name })).key);
  });
  writeFileSync(join(rig.env.ETHOS_STATE_DIR, 'personalities', 'writer', 'config.yaml'), POLICY);
  const hasPolicy = async () => (await rig.operator.show({ id: await rig.propose(post()) })).item.missingVotes;
  while (!(await hasPolicy())) await new Promise((resolve) => setTimeout(resolve, 200));
  return voters;
}

/** Only two of the people may decide for the personality, which is the worst case for finding out that enough can. */
async function twoApprovals(rig: Rig, stored: number) {
  await inParallel(stored - 2, 16, (index) =>
    rig.operator.setPerson({ name: `person ${index}`, personalities: ['other'], ways: [`telegram:${index + 1}`] }),
  );
  const voters = await requireTwoVoters(rig);
  return async () => {
    const id = await rig.propose(post());
    return timed(async () => {
      for (const voter of voters) await voter(`/approvals/${id}/decide`, { decision: 'approve', revision: 1 });
    });
  };
}

export const people: Section = async () => {
  const times = await withTelegram({}, (large) =>
    withTelegram({}, async (small) =>
      inTurn(ROUNDS, { many: await twoApprovals(large, 1000), two: await twoApprovals(small, 2) }),
    ),
  );
  const measure = 'An approval by two people, with 1,000 people stored against two, median';
  return [{ measure, ours: median(times.many), baseline: median(times.two), unit: 'ms', atMost: 1.2 }];
};
