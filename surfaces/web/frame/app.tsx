import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { useCallback, useEffect, useState } from 'react';
import { hasCode, messageOf } from '../../../shared/errors.ts';
import { actAs, send } from '../api.ts';
import { forgetOpenForms } from '../card/open-form.ts';
import { InputGuard } from '../parts/input-guard.tsx';
import { Loading, Problem } from '../parts/states.tsx';
import { ToastProvider } from '../parts/toast.tsx';
import { LOGIN_PATH, SESSION_PATH, type Session } from '../server-paths.ts';
import { Frame } from './frame.tsx';
import { SessionContext } from './session.ts';
import { SignIn } from './sign-in.tsx';

/** Events can be missed, so everything is also read now and then. */
const REREAD_MS = 30_000;

const RETRY_MS = 2000;

/** While `unreachable`, nobody can say whether this browser is signed in. `code` is a link's that is yet to be used. */
type SignInState =
  | { kind: 'unreachable'; error: unknown; code: string }
  | { kind: 'unknown' }
  | { kind: 'out'; why?: string }
  | { kind: 'in'; session: Session };

/** Takes the code of a one-time link out of the address bar and the history. */
function takeLoginCode(): string {
  if (!location.pathname.startsWith(LOGIN_PATH)) return '';
  const code = location.hash.slice(1);
  history.replaceState(null, '', '/');
  return code;
}

const isOutage = (error: unknown) => hasCode(error, 'UNAVAILABLE', 'UNCERTAIN');

async function readSignIn(code = ''): Promise<SignInState> {
  const refusal = code
    ? await send('POST', SESSION_PATH, { code }).then(
        () => undefined,
        (error: unknown) => error,
      )
    : undefined;
  if (isOutage(refusal)) return { kind: 'unreachable', error: refusal, code };
  try {
    return { kind: 'in', session: await send('GET', SESSION_PATH) };
  } catch (error) {
    if (isOutage(error)) return { kind: 'unreachable', error, code: '' };
    const why = refusal ?? (hasCode(error, 'UNAUTHENTICATED') ? undefined : error);
    return { kind: 'out', why: why ? messageOf(why) : undefined };
  }
}

function SignedIn({ session, onEnd }: { session: Session; onEnd(why?: string): void }) {
  const [client] = useState(() => {
    actAs(session.principal);
    const onError = (error: Error) => {
      if (hasCode(error, 'UNAUTHENTICATED')) onEnd('Your sign-in has ended. Anything you were typing is kept.');
    };
    // The gateway is often on this very machine, so the browser's idea of being offline says nothing.
    const always = { networkMode: 'always', retry: false, gcTime: 0 } as const;
    return new QueryClient({
      queryCache: new QueryCache({ onError }),
      mutationCache: new MutationCache({ onError }),
      defaultOptions: {
        queries: { ...always, refetchInterval: REREAD_MS, refetchOnWindowFocus: false },
        mutations: always,
      },
    });
  });

  async function signOut() {
    await send('DELETE', SESSION_PATH);
    forgetOpenForms();
    onEnd();
  }

  return (
    <QueryClientProvider client={client}>
      <SessionContext value={session}>
        <ToastProvider>
          <InputGuard>
            <Frame onSignOut={signOut} />
          </InputGuard>
        </ToastProvider>
      </SessionContext>
    </QueryClientProvider>
  );
}

export function App() {
  const [state, setState] = useState<SignInState>({ kind: 'unknown' });
  const end = useCallback((why?: string) => setState((now) => (now.kind === 'in' ? { kind: 'out', why } : now)), []);
  useEffect(() => void readSignIn(takeLoginCode()).then(setState), []);
  useEffect(() => {
    if (state.kind !== 'unreachable') return;
    const timer = setTimeout(() => readSignIn(state.code).then(setState), RETRY_MS);
    return () => clearTimeout(timer);
  }, [state]);

  async function signIn(key: string) {
    await send('POST', SESSION_PATH, { key });
    const found = await readSignIn();
    if (found.kind === 'out') throw new Error(found.why ?? 'The browser did not keep the cookie. Allow cookies here.');
    setState(found);
  }

  if (state.kind === 'unknown') return <Loading />;
  if (state.kind === 'unreachable') {
    return (
      <main className="sign-in">
        <h1>The outbox cannot be reached</h1>
        <Problem error={state.error} />
        <p>This page carries on by itself once it is back.</p>
      </main>
    );
  }
  if (state.kind === 'out')
    return <SignIn why={state.why} onKey={signIn} onContinue={(session) => setState({ kind: 'in', session })} />;
  return <SignedIn session={state.session} onEnd={end} />;
}
