import { type SubmitEvent, useState } from 'react';
import { describeScope } from '../../../shared/describe.ts';
import type { Pause } from '../../../shared/fleet.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { maySee } from '../../../shared/principal.ts';
import { call } from '../api.ts';
import { useSession } from '../frame/session.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { Ago } from '../parts/time.tsx';
import { useToast } from '../parts/toast.tsx';
import { useWrite } from '../queries.ts';

const SCOPES = { '': 'Everything', personality: 'One personality', bot: 'One bot', target: 'One destination' };
const NAMES: Record<string, string> = {
  personality: 'Personality',
  bot: 'Bot',
  target: 'Destination (its name, or platform:chat)',
};

function PauseForm({ onDone }: { onDone(): void }) {
  const { isAdmin, personalities } = useSession();
  const [scope, setScope] = useState(isAdmin ? '' : 'personality');
  const toast = useToast();
  const pause = useWrite(async (fields: FormData) => {
    const { open, revoked, note } = await call('pause', {
      ...(scope && { [scope]: String(fields.get('name')).trim() }),
      reason: String(fields.get('reason')),
      revoke: fields.has('revoke'),
    });
    const sentences = [
      'Paused.',
      note,
      revoked > 0 && `Approvals withdrawn: ${revoked}.`,
      open.length > 0 && `Already in flight, and may still arrive: ${open.length}.`,
    ];
    toast(sentences.filter(Boolean).join(' '));
  });

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    pause.mutate(new FormData(event.currentTarget), { onSuccess: onDone });
  }

  return (
    <form className="stack" onSubmit={submit}>
      <p className="quiet">No host starts a matching send until you resume. Items keep their place.</p>
      {isAdmin && (
        <label className="field">
          What to pause
          <select value={scope} onChange={(event) => setScope(event.target.value)}>
            {Object.entries(SCOPES).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </label>
      )}
      {scope && isAdmin && (
        <label className="field">
          {NAMES[scope]}
          <input name="name" required />
        </label>
      )}
      {!isAdmin && (
        <label className="field">
          Personality
          <select name="name" required>
            {personalities.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
      )}
      <label className="field">
        Reason
        <input name="reason" maxLength={LIMITS.noteLength} />
      </label>
      <label className="check">
        <input type="checkbox" name="revoke" /> Also withdraw the approvals not yet claimed
      </label>
      <Problem error={pause.error} />
      <button type="submit" className="danger" disabled={pause.isPending}>
        Pause now
      </button>
    </form>
  );
}

export function PauseButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" onClick={() => setOpen(true)}>
        Pause…
      </button>
      {open && (
        <Dialog title="Pause publishing" onClose={() => setOpen(false)}>
          <PauseForm onDone={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

function Reason({ reason, by, at }: NonNullable<Pause['again']>) {
  return (
    <>
      <Line text={reason} /> (<Line text={by} />, <Ago at={at} />)
    </>
  );
}

function Reasons({ pause }: { pause: Pause }) {
  return (
    <>
      <Reason {...pause} />
      {pause.again && (
        <>
          ; paused again: <Reason {...pause.again} />
        </>
      )}
    </>
  );
}

/** Names the pause that it shows, so the store refuses if someone has paused the same scope again since. */
function ResumeDialog({ pause, onClose }: { pause: Pause; onClose(): void }) {
  const { personality, bot, target, again } = pause;
  const resume = useWrite(() => call('resume', { personality, bot, target, at: (again ?? pause).at }));
  return (
    <Dialog title="Resume publishing" onClose={onClose}>
      <div className="stack">
        <p className="note warn">
          <Reasons pause={pause} />
        </p>
        <p>
          This lifts the pause on <Line text={describeScope(pause)} />. Approved items go out at once.
        </p>
        <Problem error={resume.error} />
        <button
          type="button"
          className="primary"
          disabled={resume.isPending}
          onClick={() => resume.mutate(undefined, { onSuccess: onClose })}
        >
          Resume now
        </button>
      </div>
    </Dialog>
  );
}

/** The banner can appear under a click, and resuming lets posts out, so it asks first. */
function ResumeButton({ pause }: { pause: Pause }) {
  const [shown, setShown] = useState<Pause>();
  return (
    <>
      <button type="button" onClick={() => setShown(pause)}>
        Resume…
      </button>
      {shown && <ResumeDialog pause={shown} onClose={() => setShown(undefined)} />}
    </>
  );
}

/** At the foot of the window, where its arrival moves no card. */
export function PauseBanner({ pauses }: { pauses: Pause[] }) {
  const { isAdmin, principal } = useSession();
  const mayResume = ({ personality, byApprover }: Pause) =>
    isAdmin || (byApprover && personality && maySee(principal, personality));
  return (
    <aside className="paused" aria-label="Pauses" aria-live="polite">
      {pauses.map((pause) => (
        <div key={pause.target ?? describeScope(pause)} className="spread">
          <p>
            <strong>
              Paused: <Line text={describeScope(pause)} />
            </strong>{' '}
            — <Reasons pause={pause} />
          </p>
          {mayResume(pause) && <ResumeButton pause={pause} />}
        </div>
      ))}
    </aside>
  );
}
