import { useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import { lifterLine } from '../../../shared/describe.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { Item } from '../../../shared/model/item.ts';
import { personId } from '../../../shared/model/person.ts';
import { call } from '../api.ts';
import { useSession } from '../frame/session.ts';
import { Line } from '../parts/text.tsx';

/** More names than this are offered only as the person types. */
const MOST_BUTTONS = 6;

/** Who may decide on every one of the items. That depends only on an item's personality. */
async function readDeciders(items: Item[]): Promise<string[]> {
  const oneEach = new Map(items.map(({ personalityId, id }) => [personalityId, id]));
  const answers = await Promise.all([...oneEach.values()].map((id) => call('deciders', { id })));
  return answers.map(({ names }) => names).reduce((all, names) => all.filter((name) => names.includes(name)));
}

export function HoldOwner({ items, owner, onChange }: { items: Item[]; owner: string; onChange(owner: string): void }) {
  const list = useId();
  const { principal } = useSession();
  const { data: names = [] } = useQuery({
    queryKey: ['deciders', items.map(({ id }) => id)],
    queryFn: () => readDeciders(items),
    enabled: items.length > 0,
  });
  const named = names.find((name) => personId(name) === personId(owner));
  const lifter = owner.trim() ? named : principal.person && 'you';
  return (
    <div className="field">
      <label className="field">
        Owner: who it waits for (you, if empty)
        <input
          list={list}
          maxLength={LIMITS.nameLength}
          value={owner}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
      <datalist id={list}>
        {names.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      <div className="buttons">
        {names.length <= MOST_BUTTONS &&
          names.map((name) => (
            <button
              key={name}
              type="button"
              className="pill"
              aria-pressed={name === named}
              onClick={() => onChange(name)}
            >
              <Line text={name} />
            </button>
          ))}
        <p className="quiet" role="status">
          <Line text={lifterLine(lifter)} />
        </p>
      </div>
    </div>
  );
}
