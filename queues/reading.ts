import { OutboxError } from '../shared/errors.ts';
import { LIMITS, SECOND } from '../shared/limits.ts';
import { flatten } from '../shared/model/flat-item.ts';
import type { Item, Revision } from '../shared/model/item.ts';
import { endsWait, STATES, type State, WAITING_STATES } from '../shared/model/life-cycle.ts';
import { previewOf, type StoredRevision } from '../shared/model/revision.ts';
import type { StoredItem } from '../shared/model/stored-item.ts';
import { visiblePersonalities } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { parseJson } from '../shared/text/exact-json.ts';
import { wordsOf } from '../shared/text/search.ts';
import { addPeople } from './access/named-people.ts';
import { readItemRows } from './audit/log.ts';
import { addTitles, targetFilter } from './chats.ts';
import {
  awaitItem,
  findRevisions,
  present,
  readItem,
  readRevision,
  readVisibleItem,
  revisionKey,
  revisionsOf,
} from './items.ts';
import { listItems } from './listing.ts';
import type { Handler } from './outbox.ts';
import type { Store } from './store.ts';

const DEFAULT_PAGE = 100;

function parseStates(list: string | undefined): readonly State[] {
  if (list === undefined) return WAITING_STATES;
  if (list === 'all') return STATES;
  return [...new Set(list.split(',').map((name) => name.trim()))].map((name) => {
    const state = STATES.find((known) => known === name);
    if (state) return state;
    throw new OutboxError('INVALID_INPUT', `Unknown state "${name}". Expected "all" or some of: ${STATES.join(', ')}.`);
  });
}

/** Nothing for one plain message, which readers see as its text. */
const previewUnlessPlain = (revision: StoredRevision) =>
  revision.parts || revision.cuts ? previewOf(revision) : undefined;

function presentRevision(itemId: string, revision: number, stored: StoredRevision): Revision {
  const { source, hash: contentHash, author = 'agent', createdAt, digested } = stored;
  const { replyTo, ...written } = source;
  const parts = previewUnlessPlain(stored);
  const inReplyTo = replyTo?.itemId ?? replyTo?.messageId;
  return { itemId, revision, ...written, inReplyTo, contentHash, author, createdAt, parts, digested };
}

/** Nobody can judge a tool call without its arguments. */
function addArguments(item: Item, { source: { text } }: StoredRevision): Item {
  if (item.kind === 'tool_call') item.arguments = parseJson(text);
  return item;
}

/** Gives an amendment the text that it replaces, and a corrected post the text that it has now. */
async function addAmendedText(store: Store, item: Item, { replaces }: StoredRevision): Promise<void> {
  if (item.amends) item.amends.text = replaces;
  if (item.amended?.kind !== 'correction') return;
  const correction = await readItem(store, item.amended.id);
  item.amended.text = correction && (await findRevisions(store, [correction]))[0]?.source.text;
}

/** The first items, up to the one whose text takes the page past its size. */
async function withinPageBytes(store: Store, items: StoredItem[], needsText: (item: StoredItem) => boolean) {
  const sizes = await store.read((redis) =>
    Promise.all(items.map((item) => (needsText(item) ? redis.strlen(store.key(revisionKey(item))) : 0))),
  );
  let bytes = 0;
  const last = sizes.findIndex((size) => {
    bytes += size;
    return bytes >= LIMITS.pageBytes;
  });
  return last < 0 ? items : items.slice(0, last + 1);
}

export const list: Handler<'list'> = async ({ store, config, principal }, input) => {
  const { state, personality, target, q, limit = DEFAULT_PAGE, text: _text, ...filters } = input;
  const isSearch = q || input.decidedBy || input.eventId || input.groupId || input.idPrefix || input.scheduled;
  const query = {
    ...filters,
    ...(await targetFilter({ store, config }, target)),
    states: parseStates(state ?? (isSearch ? 'all' : undefined)),
    personalities: visiblePersonalities(principal, personality),
    words: wordsOf(q ?? ''),
  };
  const { listed, nextCursor } = await listItems(store, query, limit);
  const needsText = (item: StoredItem) => input.text || item.action.kind === 'tool';
  const found = listed.map(({ item }) => item);
  // These have no next page, and one cut short would make an ambiguous prefix look unique.
  const kept = input.groupId || input.idPrefix ? found : await withinPageBytes(store, found, needsText);
  const withText = kept.filter(needsText);
  const revisions = new Map((await findRevisions(store, withText)).map((one, index) => [withText[index], one]));
  async function complete(stored: StoredItem): Promise<Item> {
    const item = present(stored, principal);
    const revision = revisions.get(stored);
    if (!revision) return item;
    const { source, context } = revision;
    if (input.text) Object.assign(item, { text: source.text, preview: previewUnlessPlain(revision), context });
    await addAmendedText(store, item, revision);
    return addArguments(item, revision);
  }
  const items = await Promise.all(kept.map(complete));
  await Promise.all([addTitles(store, items), addPeople(store, items)]);
  return { items, nextCursor: kept.length < listed.length ? (listed[kept.length - 1]?.cursor ?? null) : nextCursor };
};

export const show: Handler<'show'> = async (request, { id, wait, until }) => {
  // An item that is already held or scheduled is answered at the second look, so that a caller's loop does not spin.
  let looks = 0;
  const reached = (item: StoredItem) => endsWait(looks++ === 0 ? { state: item.state } : flatten(item), until);
  const stored = wait ? await awaitItem(request, id, reached, wait * SECOND) : await readVisibleItem(request, id);
  const revision = await readRevision(request.store, stored);
  const item = addArguments(present(stored, request.principal), revision);
  await addAmendedText(request.store, item, revision);
  await Promise.all([addTitles(request.store, [item]), addPeople(request.store, [item])]);
  const attempts = (stored.attempts ?? []).map(({ token: _token, prepared: _prepared, ...attempt }) => attempt);
  return {
    item,
    revision: presentRevision(id, item.revision, revision),
    attempts,
    context: revision.context,
    message: sentenceFor(item),
  };
};

export const history: Handler<'history'> = async (request, { id, from = 1, to, rows: withRows = true }) => {
  const item = await readVisibleItem(request, id);
  const [revisions, rows] = await Promise.all([
    findRevisions(request.store, revisionsOf(item).slice(from - 1, to)),
    withRows ? readItemRows(request.store, item) : [],
  ]);
  return { revisions: revisions.flatMap((one, index) => (one ? presentRevision(id, from + index, one) : [])), rows };
};
