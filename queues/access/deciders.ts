import { mayDecide } from '../../shared/model/person.ts';
import { readVisibleItem } from '../items.ts';
import type { Handler } from '../outbox.ts';
import { readPeople } from './identity.ts';

/** Whom a hold can wait for. Any approver may ask, so the answer has names only: no roles and no ways in. */
export const deciders: Handler<'deciders'> = async (request, { id }) => {
  const { personality } = await readVisibleItem(request, id);
  const [people, now] = await Promise.all([readPeople(request.store), request.store.now()]);
  const names = people.filter((person) => mayDecide(person, personality, now)).map(({ name }) => name);
  return { names: names.sort((a, b) => a.localeCompare(b)) };
};
