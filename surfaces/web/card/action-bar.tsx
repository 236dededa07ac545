import type { ActionName } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';
import { itemPath, Link } from '../frame/navigation.tsx';
import { Line, PostLink, postUrl } from '../parts/text.tsx';
import { ActionButton, type ActionButtonProps } from './action-button.tsx';
import { irreversibleNote } from './card-notes.tsx';

/** How prominent each button is. The plain ones come last. */
const WEIGHTS: Partial<Record<ActionName, 'primary' | 'plain'>> = {
  approve: 'primary',
  retry: 'primary',
  'request-change': 'plain',
  hold: 'plain',
  always: 'plain',
  schedule: 'plain',
  move: 'plain',
  correct: 'plain',
  unsend: 'plain',
  'send-now': 'plain',
};
const rankOf = (action: ActionName) => (WEIGHTS[action] === 'plain' ? 1 : 0);

interface Props extends Omit<ActionButtonProps, 'action'> {
  /** The card's only item. In a group, each destination has its own links. */
  item: Item | undefined;
  actions: ActionName[];
  /** The label of the button with which this person has voted. It keeps its room, so that no other button slides into it. */
  votedLabel: string | undefined;
  /** Set when the item has moved on. It covers the buttons and takes no room of its own, so nothing shifts. */
  change: string | undefined;
  linked: boolean;
  onShowChange(): void;
}

export function ActionBar({ item, actions, votedLabel, change, linked, onShowChange, ...button }: Props) {
  const final = item && irreversibleNote(item);
  return (
    <footer className="action-bar">
      <div className={change ? 'buttons covered' : 'buttons'}>
        {votedLabel && (
          <button type="button" className="voted" disabled>
            <span>{votedLabel}</span>
            <span>You voted</span>
          </button>
        )}
        {actions
          .toSorted((a, b) => rankOf(a) - rankOf(b))
          .map((action) => (
            <ActionButton key={action} action={action} className={WEIGHTS[action]} {...button} />
          ))}
        {final && <p className="quiet">{final}</p>}
        <span className="links">
          <PostLink url={postUrl(item)} />
          {linked && item && <Link href={itemPath(item.id)}>History</Link>}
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
