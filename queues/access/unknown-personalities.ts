import type { Config } from '../../shared/config/config.ts';
import { didYouMean, nearest } from '../../shared/config/spelling.ts';

/** Only a warning: the personality may exist on another host, or be added later. */
export function unknownPersonalities({ personalities, allowlist, problems }: Config, named: string[] = []): string[] {
  const broken = problems.flatMap(({ personality }) => personality ?? []);
  const known = [...personalities.keys(), ...allowlist.keys(), ...broken];
  return named
    .filter((id) => !known.includes(id))
    .map((id) => `There is no personality "${id}" on this host.${didYouMean(nearest(id, known, 3))}`);
}
