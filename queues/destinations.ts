import { listedTargets, patternsFor } from '../shared/model/destinations.ts';
import { visiblePersonalities } from '../shared/principal.ts';
import { readTitles, resolveTarget } from './chats.ts';
import type { Handler } from './outbox.ts';

export const destinations: Handler<'destinations'> = async ({ store, config, principal }, { personality }) => {
  const current = config.current();
  const personalities = visiblePersonalities(principal, personality) ?? [...current.allowlist.keys()];
  const all = personalities.flatMap((one) => listedTargets(current, one));
  const listed = [...new Map(all.map((place) => [place.name ?? place.to, place])).values()];
  const titles = await readTitles(store, await Promise.all(listed.map(({ to }) => resolveTarget(store, to))));
  return {
    destinations: listed.map((place, index) => ({ ...place, title: titles[index] })),
    patterns: [...new Set(personalities.flatMap((one) => patternsFor(current, one)))],
  };
};
