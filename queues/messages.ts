import type { Input } from '../shared/api/schemas.ts';
import { destinationOf } from '../shared/describe.ts';
import { checkAddress, checkText } from '../shared/draft.ts';
import { hasCode, OutboxError } from '../shared/errors.ts';
import {
  chooseSender,
  gateToRemember,
  isForOneAddress,
  refuseIfBroken,
  refuseUnlessAllowed,
  ruleFor,
} from '../shared/gate.ts';
import { envelopeOf } from '../shared/model/flat-item.ts';
import type { Rule } from '../shared/model/item.ts';
import { isInFlight } from '../shared/model/life-cycle.ts';
import { newRevision } from '../shared/model/revision.ts';
import type { Content, StoredItem } from '../shared/model/stored-item.ts';
import { postAction } from '../shared/model/target.ts';
import { producerOf } from '../shared/principal.ts';
import { routeVersion } from '../shared/route-version.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { isHeldByLiveHost } from './fleet/hosts.ts';
import { awaitItem, present } from './items.ts';
import type { Handler, Request } from './outbox.ts';
import { policyInForce } from './policy.ts';
import {
  idempotencyOf,
  newItem,
  noLiveHost,
  recallProposal,
  recentlyRejected,
  shorterDeadline,
  storeProposal,
} from './proposals.ts';
import { revisionOf, sourceOf } from './sources.ts';

/** Takes a draft through the gate, in order: arguments, allowlist, policy, exemptions, sender. Stores nothing. */
async function admit(request: Request, personalityId: string, input: Input<'check'>) {
  const address = checkAddress(input, { subject: input.subject || undefined, cc: input.cc, bcc: input.bcc });
  if (input.body !== undefined) checkText({ text: input.body }, Boolean(input.attachments?.length));
  const expiresInMs = shorterDeadline(input.expiresInSeconds, request.store.windows.waitingMs);

  const config = request.config.current();
  const send = { ...address, personalityId, originSessionKey: input.origin, dataClass: input.dataClass };
  refuseIfBroken(config, personalityId);
  refuseUnlessAllowed(config, send);
  const policy = await policyInForce(request, personalityId);
  const { rule, destinationClass } = ruleFor(config, policy, send);
  if (rule === 'gated' && input.source === 'watcher') {
    const cause = `A watcher cannot deliver to ${destinationOf(send)}: personality "${personalityId}" needs approval there`;
    throw new OutboxError(
      'FORBIDDEN',
      `${cause}, and nobody is present to ask for it. Use wake instead, so that the agent drafts the post.`,
    );
  }
  const botKey = chooseSender(config, send, input.bot).key;

  const action = postAction({ bot: botKey, platform: send.platform, chat: send.chatId, thread: send.threadId });
  const sender = { personality: personalityId, action };
  const source = await sourceOf(request, sender, input);
  const isOnlyRouteCheck = input.body === undefined;
  const { revision, content } = isOnlyRouteCheck ? newRevision(sender, source, {}) : await revisionOf(sender, source);
  const { note, uncertainty, dataClass, eventId, origin: originSessionKey } = input;
  const item = newItem(config, {
    ...sender,
    content,
    gate: {
      rule,
      destinationClass: destinationClass === 'third-party' ? undefined : destinationClass,
      route: routeVersion(config, { ...send, botKey }),
      reviewer: policy?.reviewer,
    },
    agent: { note, uncertainty, dataClass, eventId, originSessionKey },
  });
  const gateSeen = gateToRemember(config.personalities.get(personalityId)) || undefined;
  const terms = {
    expiresInMs,
    gateSeen,
    mayBeTrusted: Boolean(policy?.trustLadder) && !content.warnings && isForOneAddress(config, send),
    trustedSendsPerHour: config.limits.trustedSendsPerHour,
    fromTool: input.source === 'tool',
  };
  return { item, revision: { ...revision, context: input.context }, terms };
}

const repeatKey = (content: Content) => content.repeatKey ?? content.hash;

export const propose: Handler<'propose'> = async (request, { idempotencyKey, ...input }) => {
  const personalityId = producerOf(request.principal, input);
  const idempotency = idempotencyOf(personalityId, idempotencyKey, input);
  let stored: StoredItem;
  let replaced = false;
  try {
    const { item, revision, terms } = await admit(request, personalityId, input);
    stored = await storeProposal(request, item, revision, { ...terms, idempotency });
    replaced = repeatKey(stored.content) !== repeatKey(item.content);
  } catch (error) {
    // The config may have changed since the first try. Its retry must not be told that nothing was sent.
    const gateRefused = hasCode(error, 'CONFIG_BROKEN', 'TARGET_NOT_ALLOWED', 'INVALID_INPUT', 'FORBIDDEN');
    const earlier = gateRefused && idempotency && (await recallProposal(request, idempotency));
    if (!earlier) throw error;
    stored = earlier;
  }
  if (stored.approval?.by === 'policy' && isInFlight(stored.state)) {
    const accepted = stored;
    // It is stored and will be sent, so losing Redis during the wait is no reason to answer with an error.
    stored = await awaitItem(
      request,
      stored.id,
      (state) => !isInFlight(state),
      request.store.windows.directWaitMs,
    ).catch(() => accepted);
  }
  const item = present(stored, request.principal);
  const preface = `This text was replaced by revision ${item.revision} of ${item.id}, and was NOT queued again. As for that revision: `;
  return { item, message: (replaced ? preface : '') + sentenceFor(item) };
};

export const check: Handler<'check'> = async (request, input) => {
  const personalityId = producerOf(request.principal, input);
  try {
    const { item, terms } = await admit(request, personalityId, input);
    const { rejection, existing, rule } = await request.store.query<{
      rejection?: { id: string; reason: string };
      existing?: StoredItem;
      rule: Rule;
    }>('check', { ...terms, item });
    const envelope = envelopeOf(item);
    const { botKey } = envelope;
    if (rejection) throw recentlyRejected(rejection);
    if (existing) {
      const message = `It repeats ${existing.id}, which is ${existing.state}, so nothing new would be queued or sent.`;
      return { action: 'queue', rule: existing.gate.rule, botKey, message };
    }
    const route = `${destinationOf(envelope)} as ${botKey}`;
    if (rule === 'gated') {
      return {
        action: 'queue',
        rule,
        botKey,
        message: `It would wait for a person's approval, then go to ${route}.`,
      };
    }
    if (!(await isHeldByLiveHost(request.store, botKey))) throw noLiveHost(botKey);
    return {
      action: 'direct',
      rule,
      botKey,
      message: `It would go straight to ${route}, with no approval.`,
    };
  } catch (error) {
    if (!(error instanceof OutboxError) || error.code === 'UNAVAILABLE') throw error;
    return { action: 'refuse', code: error.code, message: error.message };
  }
};
