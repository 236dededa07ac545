import { ACTIONS, type ActionName } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { itemPath, Link } from '../frame/navigation.tsx';
import { Line, PostLink } from '../parts/text.tsx';
import { irreversibleNote } from './card-notes.tsx';

/** How prominent each button is. The plain ones come last. */
const WEIGHTS: Partial<Record<ActionName, 'primary' | 'plain'>> = {
  approve: 'primary',
  retry: 'primary',
  'request-change': 'plain',
  hold: 'plain',
  always: 'plain',
};
const rankOf = (action: ActionName) => (WEIGHTS[action] === 'plain' ? 1 : 0);

interface Props {
  item: Item;
  actions: ActionName[];
  /** Its key has been pressed, and it is taken unless another key follows. */
  pending: ActionName | undefined;
  /** Set when the item has moved on. It covers the buttons and takes no room of its own, so nothing shifts. */
  change: string | undefined;
  ready: boolean;
  linked: boolean;
  onChoose(action: ActionName): void;
  onShowChange(): void;
}

export function ActionBar({ item, actions, pending, change, ready, linked, onChoose, onShowChange }: Props) {
  const final = irreversibleNote(item);
  return (
    <footer className="action-bar">
      <div className={change ? 'buttons covered' : 'buttons'}>
        {actions
          .toSorted((a, b) => rankOf(a) - rankOf(b))
          .map((action) => {
            const { label, key, prompt } = ACTIONS[action];
            return (
              <button
                key={action}
                type="button"
                className={WEIGHTS[action]}
                data-pending={action === pending || undefined}
                aria-keyshortcuts={key}
                aria-disabled={!prompt(item) && !ready}
                onClick={() => onChoose(action)}
              >
                {label}
                <span aria-hidden="true" className="hint with-keyboard">
                  {key}
                </span>
              </button>
            );
          })}
        {final && <p className="quiet">{final}</p>}
        <span className="links">
          <PostLink url={item.receipt?.url} />
          {linked && <Link href={itemPath(item.id)}>History</Link>}
        </span>
      </div>
      <div role="status">
        {change && (
          <div className="change spread">
            <p>
              <Line text={change} />
            </p>
            <button type="button" onClick={onShowChange}>
              Show
            </button>
          </div>
        )}
      </div>
    </footer>
  );
}
