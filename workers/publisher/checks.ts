// What this host checks between claiming a part and opening its attempt: its config, the part's files, then the platform.

import type { Claim } from '../../queues/ledger.ts';
import { policyInForce } from '../../queues/policy.ts';
import { messageOf } from '../../shared/errors.ts';
import { type RecheckFailure, recheck } from '../../shared/gate/recheck.ts';
import { flatten } from '../../shared/model/flat-item.ts';
import type { Prepared } from '../../shared/model/stored-item.ts';
import { withDeadline } from '../deadline.ts';
import type { PreflightFailure } from '../platforms/failure.ts';
import { checkBytes, fileReader, withUploadDeadline } from './files.ts';
import { checkAlias } from './look-up.ts';
import type { Publisher } from './publisher.ts';
import { readBackBeforeResend } from './read-back.ts';

async function checkConfig(publisher: Publisher, { item, trusted }: Claim): Promise<RecheckFailure | undefined> {
  const policy = item.approval?.by === 'policy' ? await policyInForce(publisher, item.personality) : undefined;
  const claimed = { item: flatten(item), routes: item.approval?.routes ?? [], trusted };
  return recheck(claimed, { config: publisher.config.current(), policy, site: publisher.host.site });
}

type Checked = RecheckFailure | { kind: 'ready'; prepared?: Prepared | undefined };

function asRecheckFailure(failure: PreflightFailure): RecheckFailure {
  if (failure.kind === 'refused') return { kind: 'fail', cause: failure.cause };
  return { kind: 'defer', cause: failure.cause, retryAfterMs: failure.retryAfterMs };
}

async function checkPlatform(publisher: Publisher, { item, content }: Claim): Promise<Checked> {
  const { adapter, store, stopping } = publisher;
  // A change needs no look-up: its message exists, and repeating it is safe.
  if (!content || content.post.change) return { kind: 'ready' };
  const { post } = content;
  // The first part checks the files of all, so that a text is not posted without them.
  const files = post.part === 1 ? item.content.attachments : post.files;
  const stop = (await readBackBeforeResend(publisher, item, post)) ?? (await checkBytes(store, files));
  if (stop) return stop;
  const failure =
    adapter.preflight &&
    (await withDeadline(store.windows.platformCallMs, (signal) => adapter.preflight?.(post, signal)));
  if (failure) return asRecheckFailure(failure);
  if (!post.files && !post.replyTo) return { kind: 'ready' };
  const preparation = await withUploadDeadline(
    store,
    post.files,
    stopping,
    (signal) => adapter.prepare?.(post, signal, fileReader(store)) ?? ({ kind: 'ready' } as const),
  );
  return preparation.kind === 'ready' ? preparation : asRecheckFailure(preparation);
}

export async function checkClaim(publisher: Publisher, claim: Claim): Promise<Checked> {
  const { config, store, startedAt } = publisher;
  // An answer that a person gave while this host was down may still be on its way from their chat.
  if (claim.item.delivery?.doubt?.resend === 'redelivery' && Date.now() < startedAt + store.windows.rewakeMs) {
    return { kind: 'defer', cause: 'waiting for answers given while the gateway was down' };
  }
  try {
    const checked = config.current();
    const result =
      (await checkConfig(publisher, claim)) ??
      (await checkAlias(publisher, claim)) ??
      (await checkPlatform(publisher, claim));
    // The config may have changed while the platform was being asked.
    if (result.kind !== 'ready' || config.current() === checked) return result;
    return (await checkConfig(publisher, claim)) ?? result;
  } catch (error) {
    // Nothing has been sent under this claim, so an exception only means "not yet".
    return { kind: 'defer', cause: messageOf(error) };
  }
}
