// Turns a request into one item for each of its destinations. Stores nothing.

import type { Input } from '../shared/api/schemas.ts';
import { destinationOf } from '../shared/describe.ts';
import { checkAddress, checkText } from '../shared/draft.ts';
import { OutboxError } from '../shared/errors.ts';
import {
  chooseSender,
  gateToRemember,
  isForOneAddress,
  refuseIfBroken,
  refuseUnlessAllowed,
  ruleFor,
} from '../shared/gate/gate.ts';
import { routeVersion } from '../shared/gate/route-version.ts';
import { type Addressed, destinationsOf, nameFor } from '../shared/model/destinations.ts';
import { newRevision } from '../shared/model/revision.ts';
import type { Parent } from '../shared/model/source.ts';
import { postAction, storedTarget } from '../shared/model/target.ts';
import type { Warning } from '../shared/model/warning.ts';
import { isPerson } from '../shared/principal.ts';
import { resolveTarget } from './chats.ts';
import { newGroupId } from './groups.ts';
import type { Request } from './outbox.ts';
import { policyInForce, quorumToMeet } from './policy.ts';
import { type Draft, newItem, shorterDeadline } from './proposals.ts';
import { checkSendAt, fieldsFor, type Render, revisionOf, sharedRender, sourceOf } from './sources.ts';

/** What a draft that was converted from a webhook payload or a mail has beyond the API's fields. */
export interface Conversion {
  /** What the conversion could not carry. */
  warnings?: Warning[];
  /** The mail that it answers, with that mail's thread. */
  replyTo?: Parent;
  /** How long its idempotency key stands, when the key is only a digest of the content. */
  keyLifeMs?: number;
}

/** Takes a draft for one destination through the gate, in order: arguments, allowlist, policy, exemptions, sender. Stores nothing. */
async function admit(
  request: Request,
  personalityId: string,
  input: Input<'check'> & Addressed,
  conversion: Conversion,
  render: Render,
): Promise<Draft> {
  const address = checkAddress(input, { subject: input.subject || undefined, cc: input.cc, bcc: input.bcc });
  if (input.body !== undefined) checkText({ text: input.body }, Boolean(input.attachments?.length));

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
      `${cause}, and nobody is present to ask for it. Have the watcher wake the agent, which can draft the post, or leave out "source" to queue it as a draft.`,
    );
  }
  const botKey = chooseSender(config, send, input.bot).key;

  const target = await resolveTarget(request.store, destinationOf(send));
  const name = input.name ?? nameFor(config, destinationOf(send), target);
  const action = postAction(
    { bot: botKey, platform: send.platform, chat: send.chatId, thread: send.threadId, name },
    target,
  );
  const sender = { personality: personalityId, action };
  const source = await sourceOf(request, sender, input, { text: '', replyTo: conversion.replyTo });
  const isOnlyRouteCheck = input.body === undefined;
  const { revision, content } = isOnlyRouteCheck
    ? newRevision(sender, source, {})
    : await revisionOf(sender, source, render);
  if (conversion.warnings) content.warnings = [...conversion.warnings, ...(content.warnings ?? [])];
  const { note, uncertainty, dataClass, eventId, origin: originSessionKey } = input;
  const item = newItem(config, {
    ...sender,
    content,
    gate: {
      rule,
      destinationClass: destinationClass === 'third-party' ? undefined : destinationClass,
      route: routeVersion(config, { ...send, botKey }),
      reviewer: policy?.reviewer,
      quorum: rule === 'gated' ? await quorumToMeet(request, personalityId, policy) : undefined,
    },
    agent: { note, uncertainty, dataClass, eventId, originSessionKey },
  });
  const author = isPerson(request.principal) ? request.principal.name : undefined;
  const mayBeTrusted =
    Boolean(policy?.trustLadder) && !content.warnings && isForOneAddress(config, { ...send, botKey });
  return { item, revision: { ...revision, context: input.context, author }, mayBeTrusted };
}

/** A group has one card, so one bot carries it. */
export function shareCard(drafts: Draft[]): void {
  const cards = drafts.flatMap(({ item }) => item.card ?? []);
  const card = cards.find(({ ifPeople }) => !ifPeople) ?? cards[0];
  for (const { item } of drafts) item.card = card;
}

export async function admitDraft(
  request: Request,
  personalityId: string,
  input: Input<'check'>,
  conversion: Conversion = {},
) {
  const config = request.config.current();
  const destinations = destinationsOf(config, personalityId, input);
  const expiresInMs = shorterDeadline(input.expiresInSeconds, request.store.windows.waitingMs);
  await checkSendAt(request, input.sendAt, undefined, expiresInMs);

  const platforms = destinations.map(({ platform }) => platform);
  // A named bot is the sender on its own platform.
  const botPlatform = config.bots.get(input.bot ?? '')?.platform;
  const groupId = Array.isArray(input.to) ? newGroupId() : undefined;
  const render = sharedRender();
  const drafts: Draft[] = [];
  for (const [nth, destination] of destinations.entries()) {
    const isOthersBot = botPlatform && botPlatform !== destination.platform && platforms.includes(botPlatform);
    const fields = { ...fieldsFor(input, platforms, nth), ...destination, bot: isOthersBot ? undefined : input.bot };
    const draft = await admit(request, personalityId, fields, conversion, render).catch((error) => {
      if (!groupId || !(error instanceof OutboxError)) throw error;
      const where = destination.name ?? `${destination.platform}:${destination.target}`;
      throw new OutboxError(
        error.code,
        `Nothing was queued for any destination, because of ${where}: ${error.message}`,
      );
    });
    // An @name and its id are one place.
    if (drafts.some(({ item }) => storedTarget(item.action) === storedTarget(draft.item.action))) continue;
    drafts.push({ ...draft, item: { ...draft.item, groupId } });
  }
  shareCard(drafts);

  const gateSeen = gateToRemember(config.personalities.get(personalityId)) || undefined;
  return { drafts, terms: { expiresInMs, gateSeen, fromTool: input.source === 'tool' } };
}
