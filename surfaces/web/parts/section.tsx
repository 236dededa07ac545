import { type ReactNode, useId } from 'react';

interface Props {
  title: string;
  count?: string | undefined;
  /** Stands at the far end of the heading. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, count, aside, children }: Props) {
  const heading = useId();
  return (
    <section aria-labelledby={heading}>
      <div className="section-head">
        <h2 id={heading}>{title}</h2>
        {count && <span className="count">{count}</span>}
        {aside && <div className="aside">{aside}</div>}
      </div>
      {children}
    </section>
  );
}
