import { type Command, Option } from 'commander';
import { readUpTo } from '../../../shared/api/pages.ts';
import type { Input, OutboxApi } from '../../../shared/api/schemas.ts';
import type { Item } from '../../../shared/model/item.ts';
import { positiveInteger } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { wholeId } from '../id-prefix.ts';
import { itemPage, itemTable, readableList } from '../item-view.ts';
import { printing, type Result, wantsJson } from '../output.ts';
import { withApi } from '../reach.ts';
import { membersOf } from '../several.ts';
import { timeFlag } from '../times.ts';

type Query = Input<'list'>;

interface ListOptions extends Pick<Query, 'personality' | 'bot' | 'target' | 'state' | 'order' | 'scheduled'> {
  decidedBy?: string;
  eventId?: string;
  group?: string;
  since?: string;
  until?: string;
  all?: boolean;
  limit: number;
}

/** What can be decided comes before what waits for the reviewer or the agent. */
const WAITING_LIST = ['awaiting_approval', 'awaiting_review', 'changes_requested'];

function withFilters(command: Command): Command {
  return command
    .option('--personality <id>', "only this personality's")
    .option('--bot <id>', "only this bot's")
    .option('--target <destination>', 'only those to this name, platform:chat or chat')
    .option('--state <states>', 'these states, such as failed,unconfirmed')
    .option('--scheduled', 'only approved posts that wait for their time')
    .option('--since <time>', 'sent, due or drafted from then on, such as "mon" or 2027-03-01')
    .option('--until <time>', 'likewise, up to then')
    .option('--decided-by <name>', 'only those that this person decided')
    .option('--event-id <id>', 'only those that this event led to')
    .option('--group <id>', 'the items of one draft for several destinations')
    .addOption(new Option('--order <order>', 'which come first').choices(['oldest', 'newest']))
    .option('--limit <n>', 'at most this many', positiveInteger('--limit', 10_000), 100);
}

async function queryOf({ all, limit: _limit, group, since, until, ...filter }: ListOptions): Promise<Query> {
  return {
    ...filter,
    groupId: group && (await withApi((api) => wholeId(api, group))),
    state: filter.state ?? (all ? 'all' : undefined),
    order: filter.order ?? (filter.scheduled ? 'oldest' : undefined),
    since: await timeFlag('--since', since, 'since'),
    until: await timeFlag('--until', until, 'until'),
  };
}

const isWaitingList = ({ state, scheduled, decidedBy, eventId, groupId }: Query) =>
  !(state || scheduled || decidedBy || eventId || groupId);

async function fetchItems(api: OutboxApi, queries: Query[], limit: number) {
  const items: Item[] = [];
  for (const query of queries) {
    const read = (place: object) => api.list({ ...query, ...place });
    const { entries, more } = await readUpTo(Math.max(limit - items.length, 1), read, (page) => page.items);
    items.push(...entries);
    if (more || items.length > limit) return { items: items.slice(0, limit), more: true };
  }
  return { items, more: false };
}

async function listing(queries: Query[], limit: number, textOf: (items: Item[]) => string, nothing: string) {
  const { items, more } = await withApi((api) => fetchItems(api, queries, limit));
  const text = items.length > 0 ? textOf(items) : nothing;
  return {
    json: { count: items.length, items, ...(more && { more }) },
    text: more && process.stdout.isTTY ? `${text}\nThere are more: raise --limit.` : text,
  };
}

function nothingListed(query: Query): string {
  const { state, order: _order, ...filters } = query;
  const isFiltered = Object.values(filters).some((value) => value !== undefined);
  if (isWaitingList(query)) return isFiltered ? 'Nothing that is waiting matches.' : 'Nothing is waiting for approval.';
  if (isFiltered) return 'Nothing matches.';
  return state === 'all' ? 'The outbox is empty.' : `Nothing is ${state}.`;
}

async function shownItem(api: OutboxApi, id: string) {
  const { message: _message, ...shown } = await api.show({ id });
  const { format, attachments, parts } = shown.revision;
  // A plain text's parts only repeat it.
  const revision = { ...shown.revision, parts: format || attachments ? parts : undefined };
  const text = await itemPage(shown, { terminal: process.stdout.isTTY === true, hints: true });
  return { json: { ...shown, revision }, text };
}

async function shownGroup(api: OutboxApi, groupId: string) {
  const members = await Promise.all((await membersOf(api, groupId)).map(({ id }) => shownItem(api, id)));
  return {
    json: { groupId, members: members.map(({ json }) => json) },
    text: members.map(({ text }) => text).join('\n\n'),
  };
}

export const readingCommands: Declare = (outbox) => {
  withFilters(outbox.command('list'))
    .description('List the drafts that are waiting')
    .option('--all', 'every state, after the waiting ones')
    .action(
      printing(async (options: ListOptions, command: Command) => {
        const query = await queryOf(options);
        const nothing = nothingListed(query);
        // A script gets fixed columns, newest first.
        if (!process.stdout.isTTY || wantsJson(command)) return listing([query], options.limit, itemTable, nothing);
        const { order = 'oldest' } = query;
        const queries = isWaitingList(query) ? WAITING_LIST.map((state) => ({ ...query, state, order })) : [query];
        return listing(
          queries.map((one) => ({ ...one, text: true })),
          options.limit,
          readableList,
          nothing,
        );
      }),
    );

  withFilters(outbox.command('search <words...>'))
    .description('Find posts and drafts in any state by words in their text, subject or file names')
    .action(
      printing(async (words: string[], options: ListOptions) => {
        const query = { ...(await queryOf({ ...options, all: true })), q: words.join(' '), text: true };
        return listing([query], options.limit, readableList, 'Nothing matches.');
      }),
    );

  outbox
    .command('show <item>')
    .description('Print an item and its exact text, or each item of a group')
    .action(
      printing((id: string) => withApi<Result>((api) => (id.startsWith('grp_') ? shownGroup : shownItem)(api, id))),
    );
};
