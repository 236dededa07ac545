import { ACTIONS, type ActionName } from '../../../shared/model/actions.ts';
import type { Item } from '../../../shared/model/item.ts';

export interface ActionButtonProps {
  action: ActionName;
  item: Item;
  /** The action whose key has been pressed. Ctrl-Enter takes it. */
  pending: ActionName | undefined;
  ready: boolean;
  className?: string | undefined;
  onChoose(action: ActionName): void;
}

export function ActionButton({ action, item, pending, ready, className, onChoose }: ActionButtonProps) {
  const { label, key, prompt } = ACTIONS[action];
  return (
    <button
      type="button"
      className={className}
      data-pending={action === pending || undefined}
      aria-keyshortcuts={key}
      aria-disabled={!prompt(item) && !ready}
      onClick={() => onChoose(action)}
    >
      {label}
      <span aria-hidden="true" className="hint with-keyboard">
        {action === pending ? 'Ctrl ↵' : key}
      </span>
    </button>
  );
}
