import { randomUUID } from 'node:crypto';
import { sha256 } from '../shared/content-hash.ts';
import { checkToolName } from '../shared/draft.ts';
import { OutboxError } from '../shared/errors.ts';
import { refuseIfBroken } from '../shared/gate/gate.ts';
import { LIMITS } from '../shared/limits.ts';
import type { Item } from '../shared/model/item.ts';
import { hashOf } from '../shared/model/revision.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { actorOf, producerOf } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { canonicalJson } from '../shared/text/canonical-json.ts';
import { parseJson } from '../shared/text/exact-json.ts';
import { callRevision } from './call-arguments.ts';
import { present, readRevision, readVisibleItem } from './items.ts';
import type { Handler, Request } from './outbox.ts';
import { idempotencyOf, newItem, shorterDeadline, storeProposal } from './proposals.ts';
import { RulesChanged, withRuling } from './rules/ruling.ts';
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
  const { revision, content } = callRevision(sender, text);
  const { quorum, reviewer } = config.personalities.get(personalityId)?.policy ?? {};
  const proposal = newItem(config, {
    ...sender,
    content,
    gate: { rule: 'gated', destinationClass: 'tool', quorum, reviewer },
    agent: { runId: input.runId, note: input.note, eventId: input.eventId },
  });
  const idempotency = idempotencyOf(personalityId, idempotencyKey, { ...input, arguments: text });
  const token = claim ? tokenOf(claimToken) : undefined;
  const call = { personality: personalityId, tool: input.tool, argumentsJson: text };
  const draft = { item: proposal, revision, mayBeTrusted: claimTerms(request, proposal).mayBeTrusted };
  let [stored] = await withRuling(request.store, call, (ruling) =>
    storeProposal(request, [draft], { idempotency, expiresInMs, claimToken: token, ruling }),
  );
  // `claimed` tells the caller to run its own arguments, so it is never true of a call that a person has edited.
  if (stored.content.hash !== content.hash) return answerWithEdit(request, stored);

  // Unless this request stored the item, a claim with its token is an earlier one, and has to meet the pause again.
  const isOurs = token !== undefined && stored.delivery?.claim?.token === token;
  let claimed = isOurs && stored.id === proposal.id;
  if (token && !claimed && (isOurs || stored.state === 'approved')) {
    const answer = await withRuling(request.store, call, async (ruling) => {
      const terms = { id: stored.id, token, hash: content.hash, ruling, ...claimTerms(request, proposal) };
      const args = { ...terms, actor: actorOf(request.principal) };
      const reply = await request.store.commit<{ item: StoredItem; refusal?: string }>('claim-tool-call', args);
      if (reply.refusal === 'rules_changed') throw new RulesChanged();
      return reply;
    });
    [stored, claimed] = [answer.item, !answer.refusal];
    if (stored.content.hash !== content.hash) return answerWithEdit(request, stored);
  }
  const item = present(stored, request.principal);
  return { item, claimed, message: sentenceFor(item) };
};

async function answerWithEdit({ store, principal }: Request, stored: StoredItem) {
  const { text } = (await readRevision(store, stored)).source;
  const item = { ...present(stored, principal), arguments: parseJson(text) };
  return { item, claimed: false, message: editRefusal(item, text) };
}

/** What a caller that would run its own arguments is told of an edited call. */
function editRefusal(item: Item, argumentsJson: string): string {
  const next = item.state === 'approved' ? 'To run it, call it again with exactly these' : 'They are now';
  return `${sentenceFor(item)}\n${next}: ${argumentsJson}`;
}

/** What this host's config says of the call, which the claim checks again. */
function claimTerms({ config }: Request, { personality, content }: Pick<StoredItem, 'personality' | 'content'>) {
  const policy = config.current().personalities.get(personality)?.policy;
  return { quorum: policy?.quorum, mayBeTrusted: Boolean(policy?.trustLadder) && !content.warnings };
}

/** A caller that gives no token gets one that nobody can repeat. Only a digest is stored. */
function tokenOf(claimToken: string | undefined): string {
  return sha256(claimToken ?? randomUUID()).slice(0, 24);
}

function digestOf(text: string): string | undefined {
  const bytes = Buffer.byteLength(text);
  return bytes > LIMITS.keptArgumentBytes ? JSON.stringify({ bytes, sha256: sha256(text) }) : undefined;
}

async function readToolCall(request: Request, id: string) {
  const item = await readVisibleItem(request, id);
  if (item.action.kind === 'tool') return { ...item, action: item.action };
  throw new OutboxError('CONFLICT', `${id} is a message. Only its bot can send it.`);
}

export const claim: Handler<'claim'> = async (request, { id, claimToken, acceptEdits }) => {
  const stored = await readToolCall(request, id);
  // Read first: once the approval is taken, nothing may fail before the answer.
  const revision = await readRevision(request.store, stored);
  // Refused in any state, since an approval may come before the script runs. An edit after this read fails on the hash.
  if (stored.content.edited && !acceptEdits) {
    const refusal = editRefusal(present(stored, request.principal), revision.source.text);
    throw new OutboxError('CONFLICT', `Not claimed: a claim of an edited call needs "acceptEdits": true.\n${refusal}`);
  }
  const terms = { token: tokenOf(claimToken), hash: hashOf(stored, revision), ...claimTerms(request, stored) };
  const call = { personality: stored.personality, tool: stored.action.tool, argumentsJson: revision.source.text };
  const { item } = await withRuling(request.store, call, (ruling) =>
    transition(request, 'claim-tool-call', 'claim', { id, ...terms, ruling }),
  );
  const claimed = present(item, request.principal);
  return { item: claimed, arguments: parseJson(revision.source.text), message: sentenceFor(claimed) };
};

export const result: Handler<'result'> = async (request, { id, error }) => {
  await readToolCall(request, id);
  const { item } = await transition(request, 'tool-result', 'report a result for', { id, error });
  return { item: present(item, request.principal) };
};
