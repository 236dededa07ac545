import { ACTIONS, type ActionName } from '../../../shared/model/actions.ts';

export interface ActionButtonProps {
  action: ActionName;
  labelOf(action: ActionName): string;
  /** The action whose key has been pressed. Ctrl-Enter takes it. */
  pending: ActionName | undefined;
  isReady(action: ActionName): boolean;
  className?: string | undefined;
  onChoose(action: ActionName): void;
}

export function ActionButton({ action, labelOf, pending, isReady, className, onChoose }: ActionButtonProps) {
  const { key } = ACTIONS[action];
  return (
    <button
      type="button"
      className={className}
      data-pending={action === pending || undefined}
      aria-keyshortcuts={key}
      aria-disabled={!isReady(action)}
      onClick={() => onChoose(action)}
    >
      {labelOf(action)}
      <span aria-hidden="true" className="hint with-keyboard">
        {action === pending ? 'Ctrl ↵' : key}
      </span>
    </button>
  );
}
