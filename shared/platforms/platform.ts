// The platforms' names, which follow from the table in facts.ts.
import { FACTS } from './facts.ts';

export type Platform = keyof typeof FACTS;

export const PLATFORMS = Object.keys(FACTS) as [Platform, ...Platform[]];

export function isPlatform(name: string): name is Platform {
  return Object.hasOwn(FACTS, name);
}
