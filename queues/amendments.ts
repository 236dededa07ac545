// Correcting and unsending. Either is a new item, which passes the gate as a post to the original's chat would.
// Those for several posts of one draft are a group, with one card and one approval.
import type { Input } from '../shared/api/schemas.ts';
import { destinationOf } from '../shared/describe.ts';
import { renderSource } from '../shared/draft.ts';
import { OutboxError } from '../shared/errors.ts';
import type { Amends } from '../shared/model/amendment.ts';
import { envelopeOf } from '../shared/model/flat-item.ts';
import type { Item } from '../shared/model/item.ts';
import { FINISHED_STATES } from '../shared/model/life-cycle.ts';
import { type NewRevision, newRevision, partsOf } from '../shared/model/revision.ts';
import type { Source } from '../shared/model/source.ts';
import { type PostAction, type StoredItem, unlessEmpty } from '../shared/model/stored-item.ts';
import {
  cannotAmend,
  idsDeletedBy,
  planCorrection,
  planDeletion,
  postedParts,
  strayCopyWarnings,
} from '../shared/plan-amendment.ts';
import { FACTS } from '../shared/platforms/facts.ts';
import { isPerson } from '../shared/principal.ts';
import { admitDraft, shareCard } from './admission.ts';
import { newGroupId } from './groups.ts';
import { readItems, readRevision, readVisibleItem } from './items.ts';
import { accept, answerFor } from './messages.ts';
import type { Handler, Request } from './outbox.ts';
import { type Draft, idempotencyOf } from './proposals.ts';
import type { Poster } from './sources.ts';

type Wanted = Omit<Input<'amend'>, 'id' | 'also'>;

type StoredPost = StoredItem & { action: PostAction };

/** An amendment's id stands for its original, so that a correction can be corrected. */
async function readOriginal(request: Request, id: string): Promise<StoredPost> {
  const item = await readVisibleItem(request, id);
  const { action } = item;
  if (action.kind !== 'post') throw cannotAmend(id, 'is a tool call, and only a sent post can be corrected or unsent');
  return action.amends ? readOriginal(request, action.amends.id) : { ...item, action };
}

function refuseUnlessAmendable({ id, state, partsSent, action, amendments }: StoredPost, kind: Amends['kind']): void {
  const facts = FACTS[action.platform];
  if (!facts.amendments) {
    const cause = `${facts.label} cannot correct or unsend a message once it is sent`;
    throw new OutboxError('INVALID_INPUT', `${cause}. Send a follow-up instead. Nothing was queued.`);
  }
  const deletion = amendments?.find((one) => one.kind === 'deletion' && one.at && !one.partly);
  if (deletion) throw cannotAmend(id, `was already unsent, by ${deletion.id}`);
  if (state === 'sent') return;
  if (state === 'abandoned' && partsSent > 0) {
    if (kind === 'correction') throw cannotAmend(id, 'was only partly sent, so it can be unsent but not corrected');
  } else if (state === 'unconfirmed' || (state === 'failed' && partsSent > 0)) {
    throw cannotAmend(id, `is ${state}. A person must first settle it or abandon it`);
  } else {
    throw cannotAmend(id, `is ${state}, and only a sent post can be corrected or unsent`);
  }
}

/** What the post's finished amendments have made of it. The last that was sent in full stands for all before it. */
async function readCurrent({ store }: Request, original: StoredPost) {
  const { amendments = [] } = original;
  const lastSent = amendments.findLastIndex(({ at, partly }) => at && !partly);
  const ids = amendments.slice(Math.max(lastSent, 0)).map(({ id }) => id);
  const [first, listed] = await Promise.all([readRevision(store, original), readItems(store, ids)]);
  const finished = listed.filter((one) => one && FINISHED_STATES.includes(one.state)) as StoredPost[];
  const deleted = new Set<string>();
  let { source } = first;
  for (const amendment of finished) {
    const revision = await readRevision(store, amendment);
    const made = revision.changes?.slice(0, amendment.partsSent) ?? [];
    for (const id of [...(amendment.action.amends?.deleted ?? []), ...idsDeletedBy(made)]) deleted.add(id);
    if (amendment.state === 'sent') source = revision.source;
  }
  const parts = postedParts(original, partsOf(first), deleted);
  const posted = { id: original.id, platform: original.action.platform, parts };
  return { source, last: finished.at(-1), deleted: deleted.size > 0 ? [...deleted] : undefined, posted };
}

async function plan(
  { store }: Request,
  poster: Poster,
  original: StoredPost,
  current: Awaited<ReturnType<typeof readCurrent>>,
  source: Source,
): Promise<NewRevision> {
  const now = await store.now();
  const isDeletion = poster.action.amends?.kind === 'deletion';
  const rendered = isDeletion ? {} : await renderSource(source, original.action.platform);
  const parts = isDeletion ? [] : partsOf({ source, ...rendered });
  const changes = isDeletion ? planDeletion(current.posted, now) : planCorrection(current.posted, parts, now);
  const warnings = [...(rendered.warnings ?? []), ...strayCopyWarnings(original)];
  const { revision, content } = newRevision(poster, source, {
    ...rendered,
    // One plain message needs no parts of its own.
    parts: isDeletion ? [] : rendered.parts,
    changes,
    warnings: warnings.length > 0 ? warnings : undefined,
  });
  return { revision: { ...revision, replaces: current.source.text }, content };
}

/** The next revision of a correction that has not gone out. */
export async function revisedCorrection(request: Request, poster: Poster, amends: Amends, source: Source) {
  if (amends.kind === 'deletion') {
    throw new OutboxError('CONFLICT', `cannot edit the deletion of ${amends.id}: approve or reject it as it is`);
  }
  const { text: _text, format: _format, ...rest } = source;
  if (unlessEmpty(rest)) {
    throw new OutboxError('INVALID_INPUT', 'A correction changes only the text and its format. Nothing was changed.');
  }
  const original = await readOriginal(request, amends.id);
  return plan(request, poster, original, await readCurrent(request, original), source);
}

async function admitAmendment(request: Request, original: StoredPost, input: Wanted) {
  const { body, format, delete: isDeletion, ...claims } = input;
  // A model that must fill in every field gives an empty body with a deletion.
  if (isDeletion ? body : body === undefined) {
    throw new OutboxError('INVALID_INPUT', 'Give either "body", the whole corrected text, or "delete": true.');
  }
  const kind = isDeletion ? 'deletion' : 'correction';
  refuseUnlessAmendable(original, kind);
  const {
    personality,
    action: { platform, chat: target, thread, bot },
  } = original;
  const dataClass = original.agent?.dataClass;
  const { drafts, terms } = await admitDraft(request, personality, {
    ...claims,
    platform,
    target,
    thread,
    bot,
    dataClass,
  });

  const current = await readCurrent(request, original);
  const isMarkdown = !isDeletion && (format ?? current.source.format) === 'markdown';
  const source: Source = { text: body ?? '', format: isMarkdown ? 'markdown' : undefined };
  const isSame = source.text === current.source.text && source.format === current.source.format;
  if (!isDeletion && isSame && current.last?.state !== 'abandoned') {
    throw cannotAmend(original.id, `already reads exactly so${current.last ? `, since ${current.last.id}` : ''}`);
  }
  const amends: Amends = { id: original.id, kind, after: current.last?.id, deleted: current.deleted };
  const { item, revision: admitted } = drafts[0] as Draft;
  const action = { ...(item.action as PostAction), amends };
  const { revision, content } = await plan(request, { personality, action }, original, current, source);
  return { draft: { item: { ...item, action, content }, revision: { ...revision, author: admitted.author } }, terms };
}

/** An amendment for each post, or an error that names the post that cannot take it. */
async function admitAll(request: Request, [first, ...others]: [StoredPost, ...StoredPost[]], input: Wanted) {
  if (others.length === 0) {
    const { draft, terms } = await admitAmendment(request, first, input);
    return { drafts: [draft], terms };
  }
  const stranger = others.find(({ groupId }) => !groupId || groupId !== first.groupId);
  if (stranger)
    throw new OutboxError(
      'INVALID_INPUT',
      `also: ${stranger.id} and ${first.id} are not posts of one draft. Amend each by itself. Nothing was queued.`,
    );

  const admit = (original: StoredPost) =>
    admitAmendment(request, original, input).catch((error) => {
      if (!(error instanceof OutboxError) || error.code === 'UNAVAILABLE') throw error;
      const where = original.action.name ?? destinationOf(envelopeOf(original));
      throw new OutboxError(error.code, `No post was amended, because of ${where}: ${error.message}`);
    });
  const [lead, ...rest] = await Promise.all([admit(first), ...others.map(admit)]);
  const groupId = newGroupId();
  const drafts = [lead, ...rest].map(({ draft }) => ({ ...draft, item: { ...draft.item, groupId } }));
  shareCard(drafts);
  return { drafts, terms: lead.terms };
}

/** Whoever asked is shown the text that the amendment replaces. */
async function withReplacedText({ store }: Request, item: Item): Promise<Item> {
  const { replaces: text } = await readRevision(store, item).catch(() => ({ replaces: undefined }));
  return { ...item, amends: item.amends && { ...item.amends, text } };
}

export const amend: Handler<'amend'> = async (request, { id, also, idempotencyKey, ...input }) => {
  const { principal } = request;
  if (input.origin !== undefined && principal.role !== 'host') {
    throw new OutboxError('FORBIDDEN', 'Only a host key may set "origin". Leave it out. Nothing was queued.');
  }
  const named = await Promise.all([id, ...(also ?? [])].map((one) => readOriginal(request, one)));
  const originals = [...new Map(named.map((one) => [one.id, one])).values()] as [StoredPost, ...StoredPost[]];
  const idempotency = idempotencyOf(originals[0].personality, idempotencyKey, { ...input, id, also });
  const accepted = await accept(request, idempotency, async () => {
    const { drafts, terms } = await admitAll(request, originals, input);
    // A deletion cannot be reworded, so a person who rejected one must be able to ask for it after all.
    return { drafts, terms: { ...terms, despiteRejection: isPerson(principal) || undefined } };
  });
  const answer = await answerFor(request, accepted);
  const items = await Promise.all(answer.items.map((item) => withReplacedText(request, item)));
  return { item: items[0] as Item, ...(also && { items }), message: answer.message };
};
