import { OutboxError } from '../shared/errors.ts';
import type { Item, Revision } from '../shared/item.ts';
import { endsWait, STATES, type State, WAITING_STATES } from '../shared/life-cycle.ts';
import { SECOND } from '../shared/limits.ts';
import { visiblePersonalities } from '../shared/principal.ts';
import { sentenceFor } from '../shared/sentence.ts';
import { readAuditRows } from './audit/log.ts';
import { awaitItem, present, readRevision, readRevisions, readVisibleItem } from './items.ts';
import { listItems } from './listing.ts';
import type { Handler } from './outbox.ts';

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
  if (item.kind === 'tool_call') item.arguments = JSON.parse(text);
  return item;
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
  const items = page.items.map((item) => present(item, principal));
  const detailed = items.filter((item) => input.text || item.kind === 'tool_call');
  for (const [index, revision] of (await readRevisions(store, detailed)).entries()) {
    const item = addArguments(detailed[index] as Item, revision);
    if (input.text) item.text = revision.text;
  }
  return { items, nextCursor: page.nextCursor };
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
