// Lets a command take the start of an id. The prefix is replaced by the whole id before the command runs, so that every
// read and write of that command names the same item.
import type { Command } from 'commander';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { destinationLabel } from '../../shared/describe.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { Item } from '../../shared/model/item.ts';
import { revealLine } from '../../shared/text/invisible.ts';
import { withApi } from './reach.ts';

/** Without `obx_` or `grp_` it needs six digits, so that a stray word is not taken for an id. A revision may follow. */
const SHORT_ID = /^((?:obx|grp)_[0-9a-f]{1,15}|[0-9a-f]{6,16})(:\d+)?$/;

export async function wholeId(api: OutboxApi, given: string): Promise<string> {
  const [, start, revision = ''] = SHORT_ID.exec(given) ?? [];
  if (!start) return given;
  const matches = new Map<string | undefined, Item>();
  for (const idPrefix of start.includes('_') ? [start] : [`obx_${start}`, `grp_${start}`]) {
    const { items } = await api.list({ idPrefix });
    for (const item of items) matches.set(idPrefix.startsWith('grp_') ? item.groupId : item.id, item);
  }
  if (matches.has(start)) return given;
  if (matches.size <= 1) return ([...matches.keys()][0] ?? start) + revision;
  const lines = [...matches].map(([id, item]) => revealLine(`  ${id}  ${item.state}  ${destinationLabel(item)}`));
  const cause = `${start} is the start of several ids, so nothing was done. Type more of the one that you mean:`;
  throw new OutboxError('INVALID_INPUT', [cause, ...lines].join('\n'));
}

/** For a command whose first argument is `<item>` or `<items...>`. A whole id costs no look-up. */
export async function expandIdPrefixes({ registeredArguments: [first], processedArgs }: Command): Promise<void> {
  const given: string[] = [processedArgs[0]].flat();
  if (!given.some((id) => SHORT_ID.test(id))) return;
  const ids = await withApi((api) => Promise.all(given.map((id) => wholeId(api, id))));
  processedArgs[0] = first?.variadic ? ids : ids[0];
}
