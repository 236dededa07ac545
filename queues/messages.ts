import type { Input, Output } from '../shared/api/schemas.ts';
import { destinationOf } from '../shared/describe.ts';
import { hasCode, OutboxError } from '../shared/errors.ts';
import { envelopeOf } from '../shared/model/flat-item.ts';
import type { Item, Rule } from '../shared/model/item.ts';
import { isInFlight } from '../shared/model/life-cycle.ts';
import type { Content, StoredItem } from '../shared/model/stored-item.ts';
import { producerOf } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { admitDraft, type Conversion } from './admission.ts';
import { isHeldByLiveHost } from './fleet/hosts.ts';
import { awaitItem, present } from './items.ts';
import type { Handler, Request } from './outbox.ts';
import {
  type Draft,
  type Idempotency,
  idempotencyOf,
  noLiveHost,
  recallProposal,
  recentlyRejected,
  storeProposal,
  type Terms,
} from './proposals.ts';

const repeatKey = (content: Content) => content.repeatKey ?? content.hash;

/** A direct send is answered with its outcome. It is stored and will be sent, so losing Redis meanwhile is no error. */
async function outcomeOf(request: Request, item: StoredItem): Promise<StoredItem> {
  if (item.approval?.by !== 'policy' || !isInFlight(item.state) || item.delivery?.slot) return item;
  return awaitItem(request, item.id, ({ state }) => !isInFlight(state), request.store.windows.directWaitMs).catch(
    () => item,
  );
}

function messageFor(stored: StoredItem, item: Item, draft: Draft | undefined): string {
  if (!draft || repeatKey(stored.content) === repeatKey(draft.item.content)) return sentenceFor(item);
  return `This text was replaced by revision ${item.revision} of ${item.id}, and was NOT queued again. As for that revision: ${sentenceFor(item)}`;
}

type Admit = () => Promise<{ drafts: Draft[]; terms: Omit<Terms, 'idempotency'> }>;

/** Stores what `admit` lets through the gate, or finds the items of the request that it repeats. */
export async function accept(request: Request, idempotency: Idempotency | undefined, admit: Admit) {
  try {
    const { drafts, terms } = await admit();
    return { stored: await storeProposal(request, drafts, { ...terms, idempotency }), drafts };
  } catch (error) {
    // The config may have changed since the first try. Its retry must not be told that nothing was sent.
    const gateRefused = hasCode(
      error,
      'CONFIG_BROKEN',
      'TARGET_NOT_ALLOWED',
      'INVALID_INPUT',
      'FORBIDDEN',
      'NOT_FOUND',
      'CONFLICT',
    );
    const earlier = gateRefused && idempotency && (await recallProposal(request, idempotency));
    if (!earlier) throw error;
    return { stored: earlier, drafts: [] };
  }
}

/** Does not wait for a direct send. */
export async function acceptDraft(
  request: Request,
  { idempotencyKey, ...input }: Input<'propose'>,
  conversion?: Conversion,
) {
  const personalityId = producerOf(request.principal, input);
  const idempotency = idempotencyOf(personalityId, idempotencyKey, input, conversion?.keyLifeMs);
  return accept(request, idempotency, () => admitDraft(request, personalityId, input, conversion));
}

/** The items as the proposer sees them, and the sentence for the model. */
export async function answerFor(request: Request, { stored, drafts }: Awaited<ReturnType<typeof accept>>) {
  const outcomes = await Promise.all(stored.map((item) => outcomeOf(request, item)));
  const items = outcomes.map((item) => present(item, request.principal));
  const message = outcomes.map((one, nth) => messageFor(one, items[nth] as Item, drafts[nth])).join('\n');
  return { item: items[0] as Item, items, message };
}

export const propose: Handler<'propose'> = async (request, input) => {
  const { items, ...first } = await answerFor(request, await acceptDraft(request, input));
  return Array.isArray(input.to) ? { ...first, items } : first;
};

export const compose: Handler<'compose'> = (request, input) => propose(request, input);

export async function checkDraft(
  { store, config }: Request,
  { item, mayBeTrusted }: Draft,
  input: Input<'check'>,
): Promise<Output<'check'>> {
  const { trustedSendsPerHour } = config.current().limits;
  const { rejection, existing, rule } = await store.query<{
    rejection?: { id: string; reason: string };
    existing?: StoredItem;
    rule: Rule;
  }>('check', { item, mayBeTrusted, trustedSendsPerHour, fromTool: input.source === 'tool' });
  if (rejection) throw recentlyRejected(rejection);
  const envelope = envelopeOf(item);
  const { botKey } = envelope;
  if (existing) {
    const message = `It repeats ${existing.id}, which is ${existing.state}, so nothing new would be queued or sent.`;
    return { action: 'queue', rule: existing.gate.rule, botKey, repeatOf: existing.id, message };
  }
  const route = `${destinationOf(envelope)} as ${botKey}`;
  if (rule === 'gated')
    return { action: 'queue', rule, botKey, message: `It would wait for a person's approval, then go to ${route}.` };
  if (!item.content.sendAt && !(await isHeldByLiveHost(store, botKey))) throw noLiveHost(botKey);
  return { action: 'direct', rule, botKey, message: `It would go straight to ${route}, with no approval.` };
}

/** For several destinations the answer is `direct` only if it is for each. */
export const check: Handler<'check'> = async (request, input) => {
  const personalityId = producerOf(request.principal, input);
  try {
    const { drafts } = await admitDraft(request, personalityId, input);
    const answers = await Promise.all(drafts.map((draft) => checkDraft(request, draft, input)));
    const strictest = answers.find(({ action }) => action === 'queue') ?? (answers[0] as Output<'check'>);
    return { ...strictest, message: answers.map(({ message }) => message).join('\n') };
  } catch (error) {
    if (!(error instanceof OutboxError) || error.code === 'UNAVAILABLE') throw error;
    return { action: 'refuse', code: error.code, message: error.message };
  }
};
