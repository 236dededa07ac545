import { randomUUID } from 'node:crypto';
import { sha256 } from '../shared/content-hash.ts';
import { checkToolName } from '../shared/draft.ts';
import { OutboxError } from '../shared/errors.ts';
import { refuseIfBroken } from '../shared/gate.ts';
import { LIMITS } from '../shared/limits.ts';
import { hashOf, newRevision } from '../shared/model/revision.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { actorOf, producerOf } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { canonicalJson } from '../shared/text/canonical-json.ts';
import { parseJson } from '../shared/text/exact-json.ts';
import { draftWarnings } from '../shared/text/warnings.ts';
import { present, readRevision, readVisibleItem } from './items.ts';
import type { Handler, Request } from './outbox.ts';
import { idempotencyOf, newItem, shorterDeadline, storeProposal } from './proposals.ts';
import { transition } from './transition.ts';

export const proposeToolCall: Handler<'proposeToolCall'> = async (
  request,
  { idempotencyKey, claim, claimToken, ...input },
) => {
  const personalityId = producerOf(request.principal, input);
  checkToolName(input.tool);
  const text = canonicalJson(input.arguments === undefined ? {} : input.arguments);
  const expiresInMs = shorterDeadline(input.expiresInSeconds, request.store.windows.toolCallMs);
  const config = request.config.current();
  refuseIfBroken(config, personalityId);

  const sender = {
    personality: personalityId,
    action: { kind: 'tool', tool: input.tool, digest: digestOf(text) } as const,
  };
  const warnings = draftWarnings(text);
  const { revision, content } = newRevision(sender, { text }, { warnings: warnings.length > 0 ? warnings : undefined });
  const proposal = newItem(config, {
    ...sender,
    content,
    gate: { rule: 'gated', destinationClass: 'tool', quorum: config.personalities.get(personalityId)?.policy.quorum },
    agent: { runId: input.runId, note: input.note },
  });
  const idempotency = idempotencyOf(personalityId, idempotencyKey, { ...input, arguments: text });
  const token = claim ? tokenOf(claimToken) : undefined;
  let [stored] = await storeProposal(request, [{ item: proposal, revision }], {
    idempotency,
    expiresInMs,
    claimToken: token,
  });

  // Unless this request stored the item, a claim with its token is an earlier one, and has to meet the pause again.
  const isOurs = token !== undefined && stored.delivery?.claim?.token === token;
  let claimed = isOurs && stored.id === proposal.id;
  if (token && !claimed && (isOurs || stored.state === 'approved')) {
    const answer = await request.store.commit<{ item: StoredItem; refusal?: string }>('claim-tool-call', {
      id: stored.id,
      token,
      hash: content.hash,
      quorum: proposal.gate.quorum,
      actor: actorOf(request.principal),
    });
    [stored, claimed] = [answer.item, !answer.refusal];
  }
  const item = present(stored, request.principal);
  return { item, claimed, message: sentenceFor(item) };
};

/** A caller that gives no token gets one that nobody can repeat. Only a digest is stored. */
function tokenOf(claimToken: string | undefined): string {
  return sha256(claimToken ?? randomUUID()).slice(0, 24);
}

function digestOf(text: string): string | undefined {
  const bytes = Buffer.byteLength(text);
  return bytes > LIMITS.keptArgumentBytes ? JSON.stringify({ bytes, sha256: sha256(text) }) : undefined;
}

async function readToolCall(request: Request, id: string): Promise<StoredItem> {
  const item = await readVisibleItem(request, id);
  if (item.action.kind === 'tool') return item;
  throw new OutboxError('CONFLICT', `${id} is a message. Only its bot can send it.`);
}

export const claim: Handler<'claim'> = async (request, { id, claimToken }) => {
  const stored = await readToolCall(request, id);
  // Read first: once the approval is taken, nothing may fail before the answer.
  const revision = await readRevision(request.store, stored);
  const quorum = request.config.current().personalities.get(stored.personality)?.policy.quorum;
  const terms = { token: tokenOf(claimToken), hash: hashOf(stored, revision), quorum };
  const { item } = await transition(request, 'claim-tool-call', 'claim', { id, ...terms });
  return { item: present(item, request.principal), arguments: parseJson(revision.source.text) };
};

export const result: Handler<'result'> = async (request, { id, error }) => {
  await readToolCall(request, id);
  const { item } = await transition(request, 'tool-result', 'report a result for', { id, error });
  return { item: present(item, request.principal) };
};
