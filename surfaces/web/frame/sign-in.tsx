import { useEffect, useState } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { queryString, send } from '../api.ts';
import icon from '../icon.svg';
import { Form } from '../parts/form.tsx';
import { Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import {
  OIDC_FAILURES,
  SESSION_PATH,
  type Session,
  SIGN_IN_METHODS_PATH,
  type SignInMethods,
} from '../server-paths.ts';

interface Props {
  why: string | undefined;
  onKey(key: string): Promise<void>;
  onContinue(session: Session): void;
}

function oidcFailure(): string | undefined {
  const failure = new URLSearchParams(location.search).get('sso');
  return Object.entries(OIDC_FAILURES).find(([name]) => name === failure)?.[1];
}

export function SignIn({ why, onKey, onContinue }: Props) {
  const [problem, setProblem] = useState(why ?? oidcFailure());
  const [{ oidcUrl }, setMethods] = useState<SignInMethods>({});
  const [otherTab, setOtherTab] = useState<Session>();
  useEffect(() => void send<Session>('GET', SESSION_PATH).then(setOtherTab, () => {}), []);
  useEffect(() => {
    if (oidcFailure()) history.replaceState(null, '', location.pathname);
    send<SignInMethods>('GET', SIGN_IN_METHODS_PATH).then(setMethods, () => {});
  }, []);

  function signOn() {
    location.assign(oidcUrl + queryString({ next: location.pathname + location.search }));
  }

  return (
    <main className="sign-in">
      <title>Sign in · Outbox</title>
      <img src={icon} alt="" width="44" height="44" />
      <h1>Sign in to the outbox</h1>
      <p className="quiet">Nothing your agents draft goes out until you approve it.</p>
      {otherTab && (
        <div className="panel stack">
          <p>Another tab has signed this browser in.</p>
          <button type="button" onClick={() => onContinue(otherTab)}>
            <Line text={`Continue as ${otherTab.principal.name}`} />
          </button>
        </div>
      )}
      {oidcUrl && (
        <div className="panel stack">
          <button type="button" className="primary" onClick={signOn}>
            Use single sign-on
          </button>
        </div>
      )}
      <Form
        className="panel stack"
        onSubmit={({ key = '' }) => onKey(key).catch((error) => setProblem(messageOf(error)))}
      >
        <label className="field">
          Approver or admin key
          <input type="password" name="key" autoComplete="current-password" placeholder="ethos_…" required />
        </label>
        <Problem error={problem} />
        <button type="submit" className={oidcUrl ? undefined : 'primary'}>
          Sign in
        </button>
      </Form>
      <p className="quiet">
        No key? Run <code>ethos login</code> and open the link that it prints.
      </p>
    </main>
  );
}
