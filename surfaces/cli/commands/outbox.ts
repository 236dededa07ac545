import { readUpTo } from '../../../shared/api/pages.ts';
import type { OutboxApi } from '../../../shared/api/schemas.ts';
import { positiveInteger } from '../arguments.ts';
import type { Commands } from '../command-groups.ts';
import { itemPage, itemTable } from '../item-view.ts';
import { printing } from '../output.ts';
import { withApi } from '../reach.ts';

interface ListOptions {
  personality?: string;
  bot?: string;
  target?: string;
  state?: string;
  all?: boolean;
  limit: number;
}

function fetchItems(api: OutboxApi, { all, state, limit, ...filter }: ListOptions) {
  const read = (place: object) => api.list({ ...filter, state: state ?? (all ? 'all' : undefined), ...place });
  return readUpTo(limit, read, ({ items }) => items);
}

function nothingListed({ all, state }: ListOptions): string {
  if (state) return `Nothing is ${state}.`;
  return all ? 'The outbox is empty.' : 'Nothing is waiting for approval.';
}

export const outboxCommands: Commands = ({ outbox }) => {
  outbox
    .command('list')
    .description('List the drafts that are waiting, newest first')
    .option('--personality <id>', "only this personality's")
    .option('--bot <id>', "only this bot's")
    .option('--target <platform:chat>', 'only those to this destination')
    .option('--state <states>', 'these states instead, such as failed,unconfirmed')
    .option('--all', 'every state, after the waiting ones')
    .option('--limit <n>', 'at most this many', positiveInteger('--limit', 10_000), 100)
    .action(
      printing(async (options: ListOptions) => {
        const { entries: items, more } = await withApi((api) => fetchItems(api, options));
        const text = items.length > 0 ? itemTable(items) : nothingListed(options);
        return {
          json: { count: items.length, items, ...(more && { more }) },
          text: more && process.stdout.isTTY ? `${text}\nThere are more: raise --limit.` : text,
        };
      }),
    );

  outbox
    .command('show <item>')
    .description('Print an item and its exact text')
    .action(
      printing(async (id: string) => {
        const { message: _message, ...shown } = await withApi((api) => api.show({ id }));
        const { format, attachments, parts } = shown.revision;
        // A plain text's parts only repeat it.
        const revision = { ...shown.revision, parts: format || attachments ? parts : undefined };
        const text = itemPage(shown, { terminal: process.stdout.isTTY === true, hints: true });
        return { json: { ...shown, revision }, text };
      }),
    );
};
