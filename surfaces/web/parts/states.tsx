import type { ReactNode } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { Sentence } from './text.tsx';

export function Loading() {
  return (
    <p role="status" className="loading">
      Loading…
    </p>
  );
}

export function Problem({ error, children }: { error: unknown; children?: ReactNode }) {
  if (!error) return null;
  return (
    <div role="alert" className="note bad spread">
      <p>
        <Sentence text={messageOf(error)} />
      </p>
      {children}
    </div>
  );
}

/** What the outbox had to say of a change that it did make. */
export function Warnings({ warnings = [] }: { warnings?: string[] | undefined }) {
  return warnings.map((warning) => (
    <p key={warning} role="status" className="note warn">
      <Sentence text={warning} />
    </p>
  ));
}

interface Read<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch(): unknown;
}

/** What was read last stays on screen when a later read fails. */
export function Loaded<Data>({ read, children }: { read: Read<Data>; children(data: Data): ReactNode }) {
  if (read.data !== undefined) return children(read.data);
  if (!read.error) return <Loading />;
  return (
    <Problem error={read.error}>
      <button type="button" onClick={() => read.refetch()}>
        Try again
      </button>
    </Problem>
  );
}

export function Empty({ children }: { children: ReactNode }) {
  return <p className="empty">{children}</p>;
}
