import type { OutboundPolicy } from '../shared/config/config.ts';
import { OutboxError } from '../shared/errors.ts';
import { policyOf } from '../shared/gate/gate.ts';
import { quorumProblem } from './access/quorum.ts';
import type { Outbox } from './outbox.ts';

/** The policy that gates the personality on this host, or nothing if it is not gated. */
export function policyInForce({ store, config }: Outbox, personality: string): Promise<OutboundPolicy | undefined> {
  return policyOf(config.current().personalities.get(personality), () =>
    store.read((redis) => redis.hget(store.key('seen-gated'), personality)),
  );
}

/** The policy's quorum. Throws if the people who may decide for the personality could never meet it. */
export async function quorumToMeet({ store }: Outbox, personality: string, policy: OutboundPolicy | undefined) {
  const quorum = policy?.quorum;
  const problem = quorum && (await quorumProblem(store, personality, quorum));
  if (problem) throw new OutboxError('CONFIG_BROKEN', `Nothing was changed. ${problem}`);
  return quorum;
}
