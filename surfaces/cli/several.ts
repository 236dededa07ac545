// Finds the items that an id on the command line stands for, which for a group's id are several.
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { destinationLabel } from '../../shared/describe.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { ItemAction } from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';
import { revealLine } from '../../shared/text/invisible.ts';

/** A sent post's state alone does not say why it cannot be amended. */
function statusOf({ state, openAmendment, amended }: Item): string {
  if (openAmendment) return `has an open ${openAmendment.kind}, ${openAmendment.id}`;
  return amended?.kind === 'deletion' ? `was unsent by ${amended.id}` : `is ${state}`;
}

/** The item, or those of the group that the action is offered for. */
export async function itemsNamed(api: OutboxApi, id: string, action: Pick<ItemAction, 'isOffered' | 'participle'>) {
  if (!id.startsWith('grp_')) return [(await api.show({ id })).item];
  const members = await membersOf(api, id);
  const offered = members.filter((item) => action.isOffered(item, []));
  if (offered.length > 0) return offered;
  const lines = members.map((item) => revealLine(`  ${item.id}, ${destinationLabel(item)}, ${statusOf(item)}`));
  throw new OutboxError('CONFLICT', [`no item of ${id} can be ${action.participle}:`, ...lines].join('\n'));
}

export async function membersOf(api: OutboxApi, groupId: string): Promise<Item[]> {
  const { items } = await api.list({ groupId });
  if (items.length === 0) throw new OutboxError('NOT_FOUND', `There is no group ${groupId}.`);
  return items;
}
