// The flat item of the API, made from the stored one. Only what is named here is ever shown.
import { HELD_FOR_PERSON, refusedLine, repeatWarning } from '../describe.ts';
import { withoutUndefined } from '../without-undefined.ts';
import type { Item } from './item.ts';
import { FINISHED_STATES } from './life-cycle.ts';
import type { StoredItem } from './stored-item.ts';

/** Who sends an item, and where to. The API and the content hash show a tool call as the platform `tool`. */
export type Envelope = Pick<Item, 'personalityId' | 'botKey' | 'platform' | 'chatId' | 'threadId'>;

export function envelopeOf({
  personality: personalityId,
  action,
}: Pick<StoredItem, 'personality' | 'action'>): Envelope {
  if (action.kind === 'tool') return { personalityId, botKey: '', platform: 'tool', chatId: action.tool };
  return { personalityId, botKey: action.bot, platform: action.platform, chatId: action.chat, threadId: action.thread };
}

function placeFields({ action }: StoredItem) {
  if (action.kind === 'tool') return {};
  const isResolved = action.chat.startsWith('@') && !action.canonicalChat?.startsWith('@');
  return { destinationName: action.name, resolvedChatId: isResolved ? action.canonicalChat : undefined };
}

function deliveryFields({ action, state, revision, updatedAt, delivery = {}, attempts = [] }: StoredItem) {
  const { doubt, stopReason } = delivery;
  const toolError = action.kind === 'tool' && state === 'sent' ? attempts.at(-1)?.cause : undefined;
  const firstPart = attempts.find((one) => one.revision === revision && one.part === 1 && one.outcome === 'sent');
  const redeliveryAt = state === 'unconfirmed' ? doubt?.redeliveryAt : undefined;
  const wasResent = attempts.some(({ resend }) => resend === 'redelivery' || resend === 'person');
  const isHeld = delivery.redelivery === 'never' && !doubt?.resend;
  return {
    claimedAt: delivery.claimedAt,
    sentAt: state === 'sent' ? (delivery.sentAt ?? updatedAt) : undefined,
    receipt: firstPart?.receipt,
    // While a call or a doubt is open, a stop is only why nothing will follow it.
    failureReason:
      doubt?.cause ?? (delivery.claim ? undefined : (stopReason ?? toolError ?? refusedLine(firstPart?.receipt))),
    delayReason: (doubt && (stopReason ?? (isHeld ? HELD_FOR_PERSON : undefined))) ?? delivery.delayReason,
    resend: doubt?.resend,
    resendAt: typeof redeliveryAt === 'number' ? redeliveryAt : undefined,
    resendsOnceTold: redeliveryAt === 'once told' || undefined,
    possibleDuplicate: (wasResent && !('amends' in action)) || undefined,
    obligationId: delivery.obligationId,
  };
}

function voteFields({ state, gate: { quorum }, ballot, approval }: StoredItem) {
  const isAsking = ballot !== undefined || ['awaiting_review', 'awaiting_approval', 'failed'].includes(state);
  if (!isAsking && approval && approval.by !== 'policy')
    return { votes: approval.votes ?? [{ by: approval.by, at: approval.at }] };
  const votes = ballot?.votes;
  const required = quorum?.required?.filter((id) => !votes?.some(({ person }) => person === id)) ?? [];
  const count = Math.max((quorum?.approvals ?? 1) - (votes?.length ?? 0), required.length);
  return { votes, missingVotes: quorum && isAsking ? { count, required } : undefined };
}

function amendmentFields({ action, amendments = [] }: StoredItem) {
  const amends = action.kind === 'post' ? action.amends : undefined;
  const last = amendments.at(-1);
  return {
    amends: amends && { id: amends.id, kind: amends.kind },
    amended: amendments.findLast(({ at }) => at) as Item['amended'],
    openAmendment: last?.at ? undefined : last,
  };
}

export function flatten(stored: StoredItem): Item {
  const { action, content, gate, waiting, approval } = stored;
  const item: Item = {
    id: stored.id,
    kind: action.kind === 'tool' ? 'tool_call' : 'message',
    ...envelopeOf(stored),
    ...placeFields(stored),
    tool: action.kind === 'tool' ? action.tool : undefined,
    recipient: content.recipient,
    subject: content.subject,
    format: content.format,
    looksLikeMarkdown: content.looksLikeMarkdown,
    attachments: content.attachments,
    inReplyTo: content.replyTo?.itemId ?? content.replyTo?.messageId,
    cc: content.cc,
    bcc: content.bcc,
    replyAddress: content.replyAddress,
    linkPreview: content.linkPreview,
    mentions: content.mentions,
    sendAt: content.sendAt,
    scheduled: (stored.state === 'approved' && stored.delivery?.slot !== undefined) || undefined,
    groupId: stored.groupId,
    ...amendmentFields(stored),
    revision: stored.revision,
    contentHash: content.hash,
    edited: content.edited,
    state: stored.state,
    round: stored.round,
    createdAt: Math.floor(Number(stored.order) / 1000),
    updatedAt: stored.updatedAt,
    expiresAt: FINISHED_STATES.includes(stored.state) ? undefined : (waiting ?? approval)?.expiresAt,
    deadline: stored.deadline,
    repeats: content.repeats,
    warnings: content.repeats ? [repeatWarning(content.repeats), ...(content.warnings ?? [])] : content.warnings,
    ...stored.agent,
    rule: gate.rule,
    ruleId: gate.rule.endsWith('-rule') ? gate.ruleId : undefined,
    destinationClass: gate.destinationClass ?? 'third-party',
    routeVersion: gate.route,
    owner: gate.owner,
    approverPersonality: gate.reviewer,
    review: stored.review,
    approvedBy: approval?.by,
    approvedAt: approval?.at,
    approvedRevision: approval && stored.revision,
    ...voteFields(stored),
    decidedBy: stored.decidedBy,
    hold: waiting?.hold,
    changeRequest: waiting?.changeRequest,
    voidReason: waiting?.voidReason,
    rejectionReason: stored.rejectionReason,
    parts: content.parts,
    partsSent: stored.partsSent,
    ...deliveryFields(stored),
    restored: stored.restored,
  };
  return withoutUndefined(item);
}
