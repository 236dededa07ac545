import { cardBotFor, ownerOf } from '../shared/approvers.ts';
import { contentHash } from '../shared/content-hash.ts';
import { checkToolName } from '../shared/draft.ts';
import { hasCode, OutboxError } from '../shared/errors.ts';
import { refuseIfBroken } from '../shared/gate.ts';
import { producerOf } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { canonicalJson } from '../shared/text/canonical-json.ts';
import { draftWarnings } from '../shared/text/warnings.ts';
import { present, readRevision, readVisibleItem, type StoredItem } from './items.ts';
import type { Handler, Request } from './outbox.ts';
import { idempotencyOf, newItemId, shorterDeadline, storeProposal } from './proposals.ts';
import { opOf, transition } from './transition.ts';

export const proposeToolCall: Handler<'proposeToolCall'> = async (request, { idempotencyKey, claim, ...input }) => {
  const personalityId = producerOf(request.principal, input);
  checkToolName(input.tool);
  const text = canonicalJson(input.arguments === undefined ? {} : input.arguments);
  const expiresInMs = shorterDeadline(input.expiresInSeconds, request.store.windows.toolCallMs);
  const config = request.config.current();
  refuseIfBroken(config, personalityId);

  const envelope = { personalityId, botKey: '', platform: 'tool' as const, chatId: input.tool };
  const warnings = draftWarnings(text);
  const proposal = {
    ...envelope,
    kind: 'tool_call' as const,
    contentHash: contentHash(envelope, text),
    tool: input.tool,
    runId: input.runId,
    note: input.note,
    parts: 1,
    warnings: warnings.length > 0 ? warnings : undefined,
    rule: 'gated' as const,
    destinationClass: 'tool' as const,
    owner: ownerOf(config, envelope),
    cardBot: cardBotFor(config, envelope),
  };
  const idempotency = idempotencyOf(personalityId, idempotencyKey, { ...input, arguments: text });
  const atOnce = claim ? { id: newItemId(), op: opOf(request.principal, idempotencyKey) } : undefined;
  const stored = await storeProposal(request, proposal, text, { idempotency, expiresInMs, claim: atOnce });

  const mayBeOurs = stored.state === 'approved' || (stored.state === 'sending' && idempotencyKey !== undefined);
  let claimed = stored.id === atOnce?.id && stored.state === 'sending' ? stored : undefined;
  if (claim && mayBeOurs) claimed ??= await takeApproval(request, stored, idempotencyKey).catch(unlessRefused);
  const item = present(claimed ?? stored, request.principal);
  return { item, claimed: claimed !== undefined, message: sentenceFor(item) };
};

function unlessRefused(error: unknown): undefined {
  if (!hasCode(error, 'CONFLICT')) throw error;
}

/** A claim repeated with its own key succeeds again, since its first answer may have been lost: but not once it has run. */
async function takeApproval(request: Request, { id }: StoredItem, idempotencyKey: string | undefined) {
  const item = await transition(request, 'claim', { id, idempotencyKey }, {}, { script: 'claim-tool-call' });
  if (item.state !== 'sending')
    throw new OutboxError('CONFLICT', `${id} was already claimed. Do not run the tool again.`);
  return item;
}

async function readToolCall(request: Request, id: string): Promise<StoredItem> {
  const item = await readVisibleItem(request, id);
  if (item.kind === 'tool_call') return item;
  throw new OutboxError('CONFLICT', `${id} is a message. Only its bot can send it.`);
}

export const claim: Handler<'claim'> = async (request, { id, idempotencyKey }) => {
  const stored = await readToolCall(request, id);
  // Read first: once the approval is taken, nothing may fail before the answer.
  const { text } = await readRevision(request.store, stored);
  if (contentHash(stored, text) !== stored.contentHash) {
    throw new OutboxError(
      'CONFLICT',
      `The stored arguments of ${id} are not those that were approved. Do not run the tool.`,
    );
  }
  const item = await takeApproval(request, stored, idempotencyKey);
  return { item: present(item, request.principal), arguments: JSON.parse(text) };
};

export const result: Handler<'result'> = async (request, { id, error }) => {
  await readToolCall(request, id);
  const item = await transition(request, 'report a result for', { id }, { error }, { script: 'tool-result' });
  return { item: present(item, request.principal) };
};
