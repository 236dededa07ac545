// A hold can wait for a person. Only they or an admin can lift it, for as long as that person may decide on the item.
import { didYouMean } from '../../shared/config/spelling.ts';
import { OutboxError } from '../../shared/errors.ts';
import type { Item } from '../../shared/model/item.ts';
import { mayDecide, personId } from '../../shared/model/person.ts';
import type { Request } from '../outbox.ts';
import { readPeople, readPerson } from './identity.ts';

/** An owner that is no person's name is a label, such as "legal". One that is nearly a person's name is refused as a slip. */
async function refuseIfMistyped({ store }: Request, owner: string): Promise<void> {
  const people = await readPeople(store);
  if (people.length === 0) return;
  const { mayMean } = await import('./similar-names.ts');
  const meant = people.find((person) => mayMean(owner, person));
  if (meant)
    throw new OutboxError('INVALID_INPUT', `Nothing was held: nobody is named "${owner}".${didYouMean(meant.name)}`);
}

/** A hold waits for whoever placed it, unless it names another. A person that it names must be able to lift it. */
export async function holdTerms(request: Request, item: Item, owner: string | undefined) {
  const { store, principal } = request;
  if (owner === undefined) return { owner: principal.name, person: principal.person };
  const person = await readPerson(store, owner);
  if (!person) {
    await refuseIfMistyped(request, owner);
    return { owner };
  }
  if (mayDecide(person, item.personalityId, await store.now()))
    return { owner: person.name, person: personId(person.name) };
  throw new OutboxError(
    'INVALID_INPUT',
    `${person.name} may not decide for "${item.personalityId}", and so could not lift the hold.`,
  );
}
