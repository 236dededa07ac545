import { createContext, useContext } from 'react';
import type { Session } from '../server-paths.ts';

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session & { isAdmin: boolean } {
  const session = useContext(SessionContext) as Session;
  return { ...session, isAdmin: session.principal.role === 'admin' };
}
