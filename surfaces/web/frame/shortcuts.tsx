import { useState } from 'react';
import { ACTIONS } from '../../../shared/model/actions.ts';
import { Dialog } from '../parts/dialog.tsx';
import { useShortcuts } from '../parts/keys.ts';

const KEYS = [
  ['j', 'Next card'],
  ['k', 'Previous card'],
  ...Object.values(ACTIONS).map(({ key, label }) => [key, label]),
  ['o', 'Open its history'],
  ['.', 'Show waiting updates'],
  ['Ctrl ↵', 'Confirm the decision that a letter chose'],
  ['Esc', 'Close a form'],
];

export function Shortcuts() {
  const [open, setOpen] = useState(false);
  useShortcuts({ '?': () => setOpen(true) });
  return (
    <>
      <button type="button" className="plain with-keyboard" onClick={() => setOpen(true)}>
        Shortcuts
      </button>
      {open && (
        <Dialog title="Keyboard shortcuts" onClose={() => setOpen(false)}>
          <dl className="shortcuts">
            {KEYS.map(([key, label]) => (
              <div key={label}>
                <dt>{label}</dt>
                <dd>
                  <kbd>{key}</kbd>
                </dd>
              </div>
            ))}
          </dl>
        </Dialog>
      )}
    </>
  );
}
