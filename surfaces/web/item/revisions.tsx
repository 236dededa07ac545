import { useState } from 'react';
import type { Revision } from '../../../shared/model/item.ts';
import { Diff } from '../diff/diff.tsx';
import { Section } from '../parts/section.tsx';
import { Line } from '../parts/text.tsx';
import { Ago } from '../parts/time.tsx';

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
      <div className="panel stack">
        <p className="quiet">
          Revision {to.revision}, by <Line text={to.author} />, <Ago at={to.createdAt} />
        </p>
        <Diff from={from.text} to={to.text} />
      </div>
    </Section>
  );
}
