import type { Item } from '../../../shared/item.ts';
import { itemPath, Link } from '../frame/navigation.tsx';
import { PostLink } from '../parts/text.tsx';
import { noWayBack } from './card-notes.tsx';
import { CHOICES, type Choice } from './choices.ts';

interface Props {
  item: Item;
  choices: Choice[];
  /** Set when the item has moved on. It covers the buttons and takes no room of its own, so nothing shifts. */
  change: string | undefined;
  ready: boolean;
  linked: boolean;
  onChoose(choice: Choice): void;
  onShowChange(): void;
}

export function ActionBar({ item, choices, change, ready, linked, onChoose, onShowChange }: Props) {
  const final = noWayBack(item);
  return (
    <footer className="action-bar">
      <div className={change ? 'buttons covered' : 'buttons'}>
        {choices.map((choice) => {
          const { label, key, weight, form } = CHOICES[choice];
          return (
            <button
              key={choice}
              type="button"
              className={weight}
              aria-keyshortcuts={key}
              aria-disabled={!form && !ready}
              onClick={() => onChoose(choice)}
            >
              {label}
              {key && (
                <span aria-hidden="true" className="hint with-keyboard">
                  {key}
                </span>
              )}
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
            <p>{change}</p>
            <button type="button" onClick={onShowChange}>
              Show
            </button>
          </div>
        )}
      </div>
    </footer>
  );
}
