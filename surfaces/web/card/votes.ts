import type { Item } from '../../../shared/model/item.ts';
import type { Principal } from '../../../shared/principal.ts';

/** Whether this person's vote would be the last that the item needs. */
export function isDecidingVote({ missingVotes }: Item, { person }: Principal): boolean {
  return !missingVotes || (missingVotes.count <= 1 && missingVotes.required.every((id) => id === person));
}

/** `bob`, `bob and 1 other person` or `2 people`. */
export function missingLine({ missingVotes }: Item): string | undefined {
  if (!missingVotes) return undefined;
  const { count, names: required = missingVotes.required } = missingVotes;
  const anyone = count - required.length;
  const rest = `${anyone} ${required.length > 0 ? 'other' : 'more'} ${anyone === 1 ? 'person' : 'people'}`;
  return new Intl.ListFormat('en').format(anyone > 0 ? [...required, rest] : required);
}
