// Applies the table of actions to several items at once. One item is the simplest case.
import type { OutboxApi } from '../api/schemas.ts';
import { ACTIONS, type ActionApi, type ActionName, type Answer, type Viewed } from './actions.ts';
import type { Item } from './item.ts';

export type SeveralApi = ActionApi & Pick<OutboxApi, 'decideSeveral' | 'editSeveral'>;

/** The store takes these on all the items or on none. Any other action is taken on one item after another. */
export const TAKEN_TOGETHER: ActionName[] = [
  ...(['approve', 'reject', 'hold', 'request-change'] as const),
  ...(['edit', 'format', 'schedule', 'move', 'send-now'] as const),
  ...(['correct', 'unsend'] as const),
];

const termsOf = <Input extends Viewed>({ id, revision, round, contentHash, ...terms }: Input) => terms;

/** Those of `after` that have a newer revision than the one that was viewed. */
export function revisedSince(viewed: Pick<Viewed, 'id' | 'revision'>[], after: Item[]): Item[] {
  return after.filter((item) => viewed.some(({ id, revision = 1 }) => id === item.id && revision < item.revision));
}

/** The actions that all the items offer. Where only some have a time, moving them gives one to the rest. */
export function commonActions(offered: ActionName[][]): ActionName[] {
  const isAnyTimed = offered.some((names) => names.includes('move'));
  const [first = [], ...others] = offered.map((names) =>
    names.map((name) => (name === 'schedule' && isAnyTimed ? 'move' : name)),
  );
  return first.filter((name) => others.every((names) => names.includes(name)));
}

/** Resolves to the items that the action changed, as it left them, or to the amendments that it proposed. */
export async function callOnSeveral(
  api: SeveralApi,
  name: ActionName,
  viewed: Viewed[],
  { idempotencyKey: key, ...answer }: Answer & Pick<Viewed, 'idempotencyKey'>,
): Promise<Item[]> {
  const { call } = ACTIONS[name];
  const [first, ...others] = viewed;
  let after: Item[] = [];
  if (!first || others.length === 0 || !TAKEN_TOGETHER.includes(name)) {
    for (const [nth, one] of viewed.entries()) {
      const idempotencyKey = key && nth > 0 ? `${key}:${nth}` : key;
      after.push((await call(api, { ...one, idempotencyKey }, answer)).item);
    }
    return after;
  }

  // The action runs as for the first item, against an API that names them all.
  let items = viewed;
  function keep(answered: { items: Item[] }) {
    after = answered.items;
    return { item: after[0] as Item };
  }
  const onAll: ActionApi = {
    ...api,
    decide: (input) => api.decideSeveral({ ...termsOf(input), items }).then(keep),
    async amend(input) {
      const amended = await api.amend({ ...input, also: others.map(({ id }) => id) });
      after = amended.items ?? [amended.item];
      return amended;
    },
    async edit(input) {
      const edited = (await api.editSeveral({ ...termsOf(input), items })).items;
      const revised = revisedSince(items, edited);
      // A second step is for the revisions that this wrote. A replay answers with the latest, which may be another's.
      items = items.map(({ id, revision = 1 }, nth) => ({ id, revision: revision + 1, round: edited[nth]?.round }));
      return keep({ items: revised });
    },
  };
  await call(onAll, { ...first, idempotencyKey: key }, answer);
  return after;
}
