import { OutboxError } from '../shared/errors.ts';
import type { Item, Revision } from '../shared/item.ts';
import { endsWait, STATES, type State, WAITING_STATES } from '../shared/life-cycle.ts';
import { LIMITS, SECOND } from '../shared/limits.ts';
import { visiblePersonalities } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { parseJson } from '../shared/text/exact-json.ts';
import { readAuditRows } from './audit/log.ts';
import { awaitItem, present, readRevision, readRevisions, readVisibleItem, type StoredItem } from './items.ts';
import { cursorAfter, listItems } from './listing.ts';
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

/** Nobody can judge a tool call without its arguments. */
function addArguments(item: Item, { text }: Revision): Item {
  if (item.kind === 'tool_call') item.arguments = parseJson(text);
  return item;
}

/** The first items, up to the one whose text takes the page past its size. */
async function withinPageBytes(store: Store, items: StoredItem[], needsText: (item: Item) => boolean) {
  const sizes = await store.read((redis) =>
    Promise.all(
      items.map((item) => (needsText(item) ? redis.strlen(store.key(`text:${item.id}:${item.revision}`)) : 0)),
    ),
  );
  let bytes = 0;
  const last = sizes.findIndex((size) => {
    bytes += size;
    return bytes >= LIMITS.pageBytes;
  });
  return last < 0 ? items : items.slice(0, last + 1);
}

export const list: Handler<'list'> = async ({ store, principal }, input) => {
  const page = await listItems(store, {
    states: parseStates(input.state),
    personalities: visiblePersonalities(principal, input.personality),
    bot: input.bot,
    target: input.target,
    limit: input.limit ?? DEFAULT_PAGE,
    cursor: input.cursor,
  });
  const needsText = (item: Item) => input.text || item.kind === 'tool_call';
  const kept = await withinPageBytes(store, page.items, needsText);
  const items = kept.map((item) => present(item, principal));
  const detailed = items.filter(needsText);
  for (const [index, revision] of (await readRevisions(store, detailed)).entries()) {
    const item = addArguments(detailed[index] as Item, revision);
    if (input.text) item.text = revision.text;
  }
  const cutAfter = kept.length < page.items.length && kept.at(-1);
  return { items, nextCursor: cutAfter ? cursorAfter(cutAfter) : page.nextCursor };
};

export const show: Handler<'show'> = async (request, { id, wait, until }) => {
  const reached = (state: State) => endsWait(state, until);
  const stored = wait ? await awaitItem(request, id, reached, wait * SECOND) : await readVisibleItem(request, id);
  const revision = await readRevision(request.store, stored);
  const item = addArguments(present(stored, request.principal), revision);
  const attempts = (stored.attempts ?? []).map(({ token: _token, ...attempt }) => attempt);
  return { item, revision, attempts, message: sentenceFor(item) };
};

export const history: Handler<'history'> = async (request, { id }) => {
  const item = await readVisibleItem(request, id);
  const refs = Array.from({ length: item.revision }, (_, index) => ({ id, revision: index + 1 }));
  const [revisions, rows] = await Promise.all([
    readRevisions(request.store, refs),
    readAuditRows(request.store, item.auditIds ?? []),
  ]);
  return { revisions, rows };
};
