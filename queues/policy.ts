import type { OutboundPolicy } from '../shared/config/config.ts';
import { policyOf } from '../shared/gate.ts';
import type { Outbox } from './outbox.ts';

/** The policy that gates the personality on this host, or nothing if it is not gated. */
export function policyInForce({ store, config }: Outbox, personality: string): Promise<OutboundPolicy | undefined> {
  return policyOf(config.current().personalities.get(personality), () =>
    store.read((redis) => redis.hget(store.key('seen-gated'), personality)),
  );
}
