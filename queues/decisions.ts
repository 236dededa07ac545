import type { Input } from '../shared/api/schemas.ts';
import { NO_REASON } from '../shared/describe.ts';
import { OutboxError } from '../shared/errors.ts';
import { routeVersion } from '../shared/gate/route-version.ts';
import { offersTrust } from '../shared/gate/trust.ts';
import { flatten } from '../shared/model/flat-item.ts';
import type { Item } from '../shared/model/item.ts';
import { type Action, WAITING_STATES } from '../shared/model/life-cycle.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { canonicalTarget } from '../shared/model/target.ts';
import { visiblePersonalities } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { holdTerms } from './access/holds.ts';
import { readPerson } from './access/identity.ts';
import { addPeople } from './access/named-people.ts';
import { unknownPersonalities } from './access/unknown-personalities.ts';
import { present, readVisibleItem, readVisibleItems } from './items.ts';
import { allItems } from './listing.ts';
import type { Handler, Request } from './outbox.ts';
import { policyInForce, quorumToMeet } from './policy.ts';
import { decideEach, type Seen, seen, takeDecision } from './transition.ts';

async function approvalTerms(request: Request, item: Item) {
  const config = request.config.current();
  // With the gate on posts off, the file's quorum still holds for tool calls, and for posts that already wait.
  const own = config.personalities.get(item.personalityId)?.policy;
  const policy = (await policyInForce(request, item.personalityId)) ?? own;
  const quorum = await quorumToMeet(request, item.personalityId, policy);
  return { routeVersion: routeVersion(config, item), quorum, lacksPolicy: (own?.approval ?? 'unset') === 'unset' };
}

/** Whether any of the decider's ways in is one that the config names as the owner's. */
async function isOwner({ store, config, principal }: Request): Promise<boolean> {
  const ways = [principal.name, ...((principal.person && (await readPerson(store, principal.person))?.ways) || [])];
  const { notify, channelFilter } = config.current();
  const owners = [
    ...notify.owner.map(({ platform, target }) => `${platform}:${target}`),
    ...Object.entries(channelFilter).map(([platform, filter]) => `${platform}:${filter.ownerUserId}`),
  ];
  return owners.some((owner) => ways.includes(canonicalTarget(owner)));
}

function trustTerms({ config }: Request, item: Item, always: boolean | undefined) {
  const policy = config.current().personalities.get(item.personalityId)?.policy;
  if (offersTrust(config.current(), item)) return { always, promoteAfter: policy?.autoPromoteAfter };
  if (!always) return {};
  if (item.amends)
    throw new OutboxError('INVALID_INPUT', `Trust never covers a ${item.amends.kind}. Nothing was approved.`);
  const why = policy?.quorum
    ? `Several people must approve for "${item.personalityId}", so nothing can be trusted.`
    : `The trust ladder is off for "${item.personalityId}": set outbound_policy.trust_ladder: true in its config.yaml.`;
  throw new OutboxError('INVALID_INPUT', `${why} Nothing was approved.`);
}

async function termsOf(
  request: Request,
  item: Item,
  { decision, owner, always, late, ...input }: Omit<Input<'decide'>, keyof Seen>,
) {
  const reason = input.reason?.trim() || undefined;
  if (decision === 'approve')
    return { reason, late, ...(await approvalTerms(request, item)), ...trustTerms(request, item, always) };
  if (always) throw new OutboxError('INVALID_INPUT', '"always" goes only with the decision "approve".');
  if (decision === 'reject') return { reason: reason ?? NO_REASON };
  if (decision === 'request-change' && item.amends?.kind === 'deletion') {
    throw new OutboxError(
      'CONFLICT',
      `${item.id} is a deletion, with no text to change: approve or reject it as it is.`,
    );
  }
  if (!reason) {
    const need = decision === 'hold' ? 'what it waits for' : 'what the agent should change';
    throw new OutboxError('INVALID_INPUT', `${decision} needs a reason that says ${need}.`);
  }
  return {
    reason,
    ...(decision === 'hold' && { ...(await holdTerms(request, item, owner)), byOwner: await isOwner(request) }),
  };
}

async function presentAll({ store, principal }: Request, stored: StoredItem[]) {
  const items = stored.map((item) => present(item, principal));
  await addPeople(store, items);
  return items as [Item, ...Item[]];
}

async function decideOn(request: Request, viewed: Seen[], input: Omit<Input<'decide'>, keyof Seen>) {
  const items = await readVisibleItems(request, viewed);
  const terms = await Promise.all(items.map((item) => termsOf(request, flatten(item), input)));
  const decisions = viewed.map((one, index) => ({ ...terms[index], ...seen(one) }));
  return presentAll(request, (await takeDecision(request, input.decision, decisions, input)).items);
}

export const decide: Handler<'decide'> = async (request, input) => ({
  item: (await decideOn(request, [input], input))[0],
});

export const decideSeveral: Handler<'decideSeveral'> = async (request, input) => ({
  items: await decideOn(request, input.items, input),
});

export const rejectAll: Handler<'rejectAll'> = async (request, { personality, reason, before }) => {
  const query = { states: WAITING_STATES, personalities: visiblePersonalities(request.principal, personality) };
  const terms = { reason: reason?.trim() || `rejected with all that ${personality} had waiting` };
  let rejected = 0;
  for await (const items of allItems(request.store, query)) {
    const seen = items.map(flatten).filter(({ createdAt }) => createdAt <= (before ?? createdAt));
    rejected += await decideEach(request, 'reject', seen, terms);
  }
  const [unknown] = rejected === 0 ? unknownPersonalities(request.config.current(), [personality]) : [];
  if (unknown) throw new OutboxError('NOT_FOUND', `Nothing was rejected. ${unknown}`);
  return { rejected };
};

async function act(request: Request, action: Action, viewed: Seen, idempotencyKey: string | undefined) {
  const current = flatten(await readVisibleItem(request, viewed.id));
  const terms = (action === 'retry' || action === 'resend') && (await approvalTerms(request, current));
  const { item } = await takeDecision(request, action, [{ ...viewed, ...terms }], { idempotencyKey });
  return { item: (await presentAll(request, [item]))[0] };
}

export const cancel: Handler<'cancel'> = async (request, { id, idempotencyKey }) => {
  const { item } = await act(request, 'cancel', { id }, idempotencyKey);
  return { item, message: sentenceFor(item) };
};

export const revoke: Handler<'revoke'> = (request, input) => act(request, 'revoke', seen(input), input.idempotencyKey);

export const retry: Handler<'retry'> = (request, input) => act(request, 'retry', seen(input), input.idempotencyKey);

export const resolve: Handler<'resolve'> = (request, { outcome, id, round, idempotencyKey }) =>
  act(request, outcome, { id, round }, idempotencyKey);
