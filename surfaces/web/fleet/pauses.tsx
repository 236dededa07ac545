import { useState } from 'react';
import { describeScope } from '../../../shared/describe.ts';
import type { Pause } from '../../../shared/fleet.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { maySee } from '../../../shared/principal.ts';
import { call } from '../api.ts';
import { useSession } from '../frame/session.ts';
import { DialogButton } from '../parts/dialog.tsx';
import { Form } from '../parts/form.tsx';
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
  const pause = useWrite(async ({ name, reason, revoke }: Record<string, string>) => {
    const { open, revoked, note } = await call('pause', {
      ...(scope && { [scope]: name?.trim() }),
      reason,
      revoke: revoke !== undefined,
    });
    const sentences = [
      'Paused.',
      note,
      revoked > 0 && `Approvals withdrawn: ${revoked}.`,
      open.length > 0 && `Already in flight, and may still arrive: ${open.length}.`,
    ];
    toast(sentences.filter(Boolean).join(' '));
  });

  return (
    <Form onSubmit={(fields) => pause.mutate(fields, { onSuccess: onDone })}>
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
    </Form>
  );
}

export function PauseButton() {
  return (
    <DialogButton label="Pause…" title="Pause publishing">
      {(close) => <PauseForm onDone={close} />}
    </DialogButton>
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

/** Keeps the pause as it was when asked, and names that one, so the store refuses if the scope was paused again since. */
function ResumeForm({ latest, onDone }: { latest: Pause; onDone(): void }) {
  const [pause] = useState(latest);
  const { personality, bot, target, again } = pause;
  const resume = useWrite(() => call('resume', { personality, bot, target, at: (again ?? pause).at }));
  return (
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
        onClick={() => resume.mutate(undefined, { onSuccess: onDone })}
      >
        Resume now
      </button>
    </div>
  );
}

/** At the foot of the window, where its arrival moves no card. It can appear under a click, so resuming asks first. */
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
          {mayResume(pause) && (
            <DialogButton label="Resume…" title="Resume publishing">
              {(close) => <ResumeForm latest={pause} onDone={close} />}
            </DialogButton>
          )}
        </div>
      ))}
    </aside>
  );
}
