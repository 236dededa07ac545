import { Fragment, useMemo } from 'react';
import { reveal } from '../../../shared/text/invisible.ts';
import { abridged, passagesOf, type Unit } from './passages.ts';

interface Props {
  from: string;
  to: string;
  by?: Unit | undefined;
  /** Leaves out unchanged text that is far from any change. */
  brief?: boolean | undefined;
}

/** Two texts as one, with the removed words struck out and the added ones marked. */
export function Diff({ from, to, by, brief }: Props) {
  const passages = useMemo(() => {
    // Revealed first: whether a character is hidden depends on neighbours that the diff may cut away.
    const all = passagesOf(reveal(from), reveal(to), by);
    return brief ? abridged(all) : all;
  }, [from, to, by, brief]);
  if (from !== to && !passages.some(({ removed, added }) => removed || added))
    return <p className="quiet">They differ only in line endings, or in a character that is spelt out here.</p>;
  return (
    <div className="exact">
      {passages.map(({ removed, added, kept }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a passage has no identity but its place
        <Fragment key={place}>
          {removed && <del>{removed}</del>}
          {added && <ins>{added}</ins>}
          {kept}
        </Fragment>
      ))}
    </div>
  );
}
