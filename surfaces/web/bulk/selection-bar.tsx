import { useState } from 'react';
import { clip, plural } from '../../../shared/describe.ts';
import { hasCode } from '../../../shared/errors.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { ACTIONS } from '../../../shared/model/actions.ts';
import { type Decision, offeredOn, outcomeLine, takeDecision } from '../card/decisions.ts';
import { whatChanged } from '../card/item-status.ts';
import { useSession } from '../frame/session.ts';
import { type Entry, entryOf } from '../inbox/entry.ts';
import type { Arrangement } from '../inbox/use-arrangement.ts';
import type { Selection } from '../inbox/use-selection.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Problem } from '../parts/states.tsx';
import { useNow } from '../parts/time.tsx';
import { useToast } from '../parts/toast.tsx';
import { firstText } from '../post/post-preview.tsx';
import { useWrite } from '../queries.ts';
import { ApproveAll, ReasonForAll } from './bulk-forms.tsx';

export const BULK_ACTIONS = ['approve', 'hold', 'reject'] as const;

/** The entries are as they were when the dialog opened. If any has changed since, the store takes none. */
interface Asked {
  action: (typeof BULK_ACTIONS)[number];
  entries: Entry[];
}

/** The store names the changed item by its id, which the dialog does not show. */
function conflictLine({ action, entries }: Asked, latest: Arrangement['latest']): string | undefined {
  for (const { id, items, lead } of entries) {
    const change = whatChanged(items, latest(id)?.items ?? []);
    if (!change) continue;
    const words = clip((lead.tool ?? firstText(lead)).replace(/\s+/g, ' '), 60) || id;
    return `None was ${ACTIONS[action].participle}, because “${words}” has changed. ${change}`;
  }
}

interface DialogProps extends Asked, Pick<Arrangement, 'latest'> {
  onDone(): void;
  onClose(): void;
}

function BulkDialog({ action, entries, latest, onDone, onClose }: DialogProps) {
  const toast = useToast();
  const items = entries.flatMap((entry) => entry.items);
  const write = useWrite((decision: Decision) => takeDecision(items, decision));
  const onDecide = (decision: Decision) =>
    write.mutate(decision, {
      onSuccess(after) {
        toast(outcomeLine(decision, after));
        onDone();
      },
    });
  const conflict = hasCode(write.error, 'CONFLICT') && conflictLine({ action, entries }, latest);
  const form = { entries, isBusy: write.isPending, onDecide };
  return (
    <Dialog title={`${ACTIONS[action].label} the selected`} onClose={onClose}>
      <div className="stack">
        {action === 'approve' ? <ApproveAll {...form} /> : <ReasonForAll action={action} {...form} />}
        <Problem error={conflict ? new Error(conflict) : write.error} />
      </div>
    </Dialog>
  );
}

export function SelectionBar({ arrangement, selection }: { arrangement: Arrangement; selection: Selection }) {
  const { principal } = useSession();
  const now = useNow();
  const [asked, setAsked] = useState<Asked>();
  const offered = (items: Entry['items']) =>
    BULK_ACTIONS.filter((action) => offeredOn(items, principal, [], now).includes(action));
  const shown = arrangement.slots.map(({ entry }) => entry);
  const entries = shown
    .filter(({ id }) => selection.selected.includes(id))
    .map(selection.included)
    .filter((items) => offered(items).length > 0)
    .map(entryOf);
  const items = entries.flatMap((entry) => entry.items);
  const actions = items.length > LIMITS.decidedAtOnce ? [] : offered(items);
  const unselected = shown.filter(
    ({ id, lead }) => lead.state === 'awaiting_approval' && !selection.selected.includes(id),
  );

  function finish() {
    setAsked(undefined);
    selection.clear();
    arrangement.catchUp();
  }

  return (
    <>
      {items.length > 0 && (
        <section aria-label="Selection" className="selection buttons">
          <p role="status">
            <strong>{plural(items.length, 'item')} selected</strong>
            {items.length > LIMITS.decidedAtOnce && `. Select at most ${LIMITS.decidedAtOnce}.`}
          </p>
          {unselected.length > 0 && (
            <button
              type="button"
              className="plain"
              onClick={() => unselected.map(({ id }) => selection.select(id, true))}
            >
              Select all
            </button>
          )}
          <button type="button" className="plain" onClick={selection.clear}>
            Clear
          </button>
          <span className="buttons">
            {actions.map((action) => (
              <button key={action} type="button" onClick={() => setAsked({ action, entries })}>
                {ACTIONS[action].label}…
              </button>
            ))}
          </span>
        </section>
      )}
      {asked && (
        <BulkDialog {...asked} latest={arrangement.latest} onDone={finish} onClose={() => setAsked(undefined)} />
      )}
    </>
  );
}
