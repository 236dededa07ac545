import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { readUpTo } from '../../../shared/api/pages.ts';
import { plural } from '../../../shared/describe.ts';
import { LIMITS } from '../../../shared/limits.ts';
import type { Item } from '../../../shared/model/item.ts';
import { call } from '../api.ts';
import { Chooser } from '../parts/chooser.tsx';
import { Dialog } from '../parts/dialog.tsx';
import { Form } from '../parts/form.tsx';
import { Loaded, Problem } from '../parts/states.tsx';
import { useToast } from '../parts/toast.tsx';
import { useWrite } from '../queries.ts';

/** Counts what waits now, and finds the newest of it, so that the rejection can leave out whatever arrives later. */
async function countWaiting(personality: string) {
  const read = (place: object) => call('list', { personality, ...place });
  const { entries } = await readUpTo(Infinity, read, ({ items }) => items.map(({ createdAt }) => createdAt));
  return { count: entries.length, before: entries.reduce((newest, at) => Math.max(newest, at), 0) };
}

function RejectAllForm({ personality, onDone }: { personality: string; onDone(): void }) {
  const toast = useToast();
  // Read once, so that the number cannot change under the pointer.
  const waiting = useQuery({
    queryKey: ['waiting', personality],
    queryFn: () => countWaiting(personality),
    refetchInterval: false,
  });
  const reject = useWrite(async (input: { reason: string | undefined; before: number }) => {
    const { rejected } = await call('rejectAll', { personality, ...input });
    toast(`Rejected ${plural(rejected, 'item')}.`);
    onDone();
  });

  return (
    <Loaded read={waiting}>
      {({ count, before }) => (
        <Form onSubmit={({ reason }) => reject.mutate({ reason, before })}>
          <label className="field">
            Reason (optional)
            <input name="reason" maxLength={LIMITS.noteLength} />
          </label>
          <p className="quiet">This covers every bot and destination, and held drafts too. Later drafts stay.</p>
          <Problem error={reject.error} />
          <button type="submit" className="danger" disabled={count === 0 || reject.isPending}>
            Reject {plural(count, 'item')}
          </button>
        </Form>
      )}
    </Loaded>
  );
}

/** Offers the personalities of `items`, the waiting cards on screen. */
export function RejectAllButton({ items }: { items: Item[] }) {
  const personalities = [...new Set(items.map(({ personalityId }) => personalityId))];
  // Undefined while the dialog is closed, and empty until a personality is chosen.
  const [chosen, setChosen] = useState<string>();
  const close = () => setChosen(undefined);
  return (
    <>
      {items.length > 0 && (
        <button
          type="button"
          className="plain"
          onClick={() => setChosen(personalities.length === 1 ? personalities[0] : '')}
        >
          Reject all…
        </button>
      )}
      {chosen !== undefined && (
        <Dialog title="Reject all that is waiting" onClose={close}>
          <div className="stack">
            <Chooser
              label="Whose"
              all="Choose a personality"
              value={chosen}
              options={personalities}
              onChoose={setChosen}
            />
            {chosen && <RejectAllForm key={chosen} personality={chosen} onDone={close} />}
          </div>
        </Dialog>
      )}
    </>
  );
}
