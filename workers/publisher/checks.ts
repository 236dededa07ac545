// What this host checks between claiming a part and opening its attempt: its own files, then the platform.
import type { Claim } from '../../queues/ledger.ts';
import { policyInForce } from '../../queues/policy.ts';
import { messageOf } from '../../shared/errors.ts';
import { flatten } from '../../shared/model/flat-item.ts';
import { type RecheckFailure, recheck } from '../../shared/recheck.ts';
import { withDeadline } from '../deadline.ts';
import type { Publisher } from './publisher.ts';
import { readBackBeforeResend } from './read-back.ts';

async function checkFiles(publisher: Publisher, { item, trusted }: Claim): Promise<RecheckFailure | undefined> {
  const policy = item.approval?.by === 'policy' ? await policyInForce(publisher, item.personality) : undefined;
  const claimed = { item: flatten(item), routes: item.approval?.routes ?? [], trusted };
  return recheck(claimed, { config: publisher.config.current(), policy, site: publisher.host.site });
}

async function checkPlatform(publisher: Publisher, { item, content }: Claim): Promise<RecheckFailure | undefined> {
  const { adapter, store } = publisher;
  if (!content) return undefined;
  const unread = await readBackBeforeResend(publisher, item, content.post);
  if (unread || !adapter.preflight) return unread;
  const failure = await withDeadline(store.windows.platformCallMs, (signal) =>
    adapter.preflight?.(content.post, signal),
  );
  if (failure?.kind === 'refused') return { kind: 'fail', cause: failure.cause };
  return failure && { kind: 'defer', cause: failure.cause, retryAfterMs: failure.retryAfterMs };
}

export async function checkClaim(publisher: Publisher, claim: Claim): Promise<RecheckFailure | undefined> {
  const { config, store, startedAt } = publisher;
  // An answer that a person gave while this host was down may still be on its way from their chat.
  if (claim.item.delivery?.doubt?.resend === 'redelivery' && Date.now() < startedAt + store.windows.rewakeMs) {
    return { kind: 'defer', cause: 'waiting for answers given while the gateway was down' };
  }
  try {
    const checked = config.current();
    const failure = (await checkFiles(publisher, claim)) ?? (await checkPlatform(publisher, claim));
    // The files may have changed while the platform was being asked.
    return failure ?? (config.current() === checked ? undefined : await checkFiles(publisher, claim));
  } catch (error) {
    // Nothing has been sent under this claim, so an exception only means "not yet".
    return { kind: 'defer', cause: messageOf(error) };
  }
}
