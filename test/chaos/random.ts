import { createHash } from 'node:crypto';

/** A stream of choices for each name, so that one part's choices do not depend on how the others were scheduled. */
export function randomFor(seed, name) {
  let drawn = 0;
  const next = () => createHash('sha1').update(`${seed} ${name} ${drawn++}`).digest().readUInt32BE() / 2 ** 32;
  const below = (limit) => Math.floor(next() * limit);
  return {
    below,
    chance: (share) => next() < share,
    pick: (list) => list[below(list.length)],
    shuffled: (list) =>
      list
        .map((entry) => ({ entry, rank: next() }))
        .sort((a, b) => a.rank - b.rank)
        .map(({ entry }) => entry),
  };
}
