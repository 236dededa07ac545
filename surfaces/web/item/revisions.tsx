import { Fragment, useMemo, useState } from 'react';
import type { Revision } from '../../../shared/model/item.ts';
import { reveal } from '../../../shared/text/invisible.ts';
import { Section } from '../parts/section.tsx';
import { Line } from '../parts/text.tsx';
import { Ago } from '../parts/time.tsx';
import { passagesOf } from './passages.ts';

function Diff({ from, to }: { from: string; to: string }) {
  // Revealed first: whether a character is hidden depends on neighbours that the diff may cut away.
  const passages = useMemo(() => passagesOf(reveal(from), reveal(to)), [from, to]);
  return (
    <>
      <blockquote className="exact">
        {passages.map(({ removed, added, kept }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a passage has no identity but its place
          <Fragment key={place}>
            {removed && <del>{removed}</del>}
            {added && <ins>{added}</ins>}
            {kept}
          </Fragment>
        ))}
      </blockquote>
      {from !== to && reveal(from) === reveal(to) && (
        <p className="quiet">They differ only in line endings, or in a character that is spelt out here.</p>
      )}
    </>
  );
}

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
