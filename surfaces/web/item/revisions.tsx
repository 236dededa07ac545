import { useState } from 'react';
import type { Item } from '../../../shared/model/item.ts';
import { Change } from '../diff/change.tsx';
import { Section } from '../parts/section.tsx';

export function Revisions({ item: { id, revision: latest } }: { item: Item }) {
  const [chosen, setChosen] = useState<number>();
  const number = chosen ?? latest;
  const chooser = (
    <select aria-label="Revisions to compare" value={number} onChange={({ target }) => setChosen(Number(target.value))}>
      {Array.from({ length: latest - 1 }, (_, nth) => nth + 2).map((revision) => (
        <option key={revision} value={revision}>
          Revision {revision - 1} → {revision}
        </option>
      ))}
    </select>
  );
  return (
    <Section title="Changes" aside={chooser}>
      <div className="panel">
        <Change of={{ id, revision: number }} />
      </div>
    </Section>
  );
}
