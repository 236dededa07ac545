// Takes an action of the table on several items at once: on all of them, or on none.
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { ActionApi, Answer, ItemAction, Viewed } from '../../shared/model/actions.ts';
import type { Item } from '../../shared/model/item.ts';

/** For an action that is one decision or one edit. With one item, any action. */
export async function actOnAll(api: OutboxApi, action: ItemAction, viewed: Viewed[], answer: Answer): Promise<Item[]> {
  const [first, ...rest] = viewed as [Viewed, ...Viewed[]];
  if (rest.length === 0) return [(await action.call(api, first, answer)).item];
  let changed: Item[] = [];
  const keep = ({ items }: { items: Item[] }) => {
    changed = items;
    return { item: items[0] as Item };
  };
  const termsOf = <Terms extends Viewed>({
    id: _id,
    round: _round,
    revision: _n,
    contentHash: _hash,
    ...terms
  }: Terms) => ({
    ...terms,
    items: viewed,
  });
  const forAll: ActionApi = {
    ...api,
    decide: (input) => api.decideSeveral(termsOf(input)).then(keep),
    edit: (input) => api.editSeveral(termsOf(input)).then(keep),
  };
  await action.call(forAll, first, answer);
  return changed;
}

/** The item, or those of the group that the action is offered for. */
export async function itemsNamed(api: OutboxApi, id: string, action: Pick<ItemAction, 'isOffered' | 'participle'>) {
  if (!id.startsWith('grp_')) return [(await api.show({ id })).item];
  const members = await membersOf(api, id);
  const offered = members.filter((item) => action.isOffered(item, []));
  if (offered.length > 0) return offered;
  const states = [...new Set(members.map(({ state }) => state))].join(', ');
  throw new OutboxError('CONFLICT', `no item of ${id} can be ${action.participle}: they are ${states}`);
}

export async function membersOf(api: OutboxApi, groupId: string): Promise<Item[]> {
  const { items } = await api.list({ groupId });
  if (items.length === 0) throw new OutboxError('NOT_FOUND', `There is no group ${groupId}.`);
  return items;
}
