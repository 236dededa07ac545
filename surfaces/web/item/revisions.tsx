import { useState } from 'react';
import type { Revision } from '../../../shared/model/item.ts';
import { RevisionDiff } from '../diff/revision-diff.tsx';
import { Section } from '../parts/section.tsx';

export function Revisions({ revisions }: { revisions: Revision[] }) {
  const [chosen, setChosen] = useState<number>();
  const number = chosen ?? revisions.length;
  const [from, to] = revisions.slice(number - 2, number) as [Revision, Revision];
  const chooser = (
    <select aria-label="Revisions to compare" value={number} onChange={({ target }) => setChosen(Number(target.value))}>
      {revisions.slice(1).map(({ revision }) => (
        <option key={revision} value={revision}>
          Revision {revision - 1} → {revision}
        </option>
      ))}
    </select>
  );
  return (
    <Section title="Changes" aside={chooser}>
      <div className="panel">
        <RevisionDiff from={from} to={to} />
      </div>
    </Section>
  );
}
