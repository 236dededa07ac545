import type { Input, Output } from '../../shared/api/schemas.ts';
import { didYouMean, nearest } from '../../shared/config/spelling.ts';
import { OutboxError } from '../../shared/errors.ts';
import { type Person, personId } from '../../shared/model/person.ts';
import { canonicalTarget } from '../../shared/model/target.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { isPlatform } from '../../shared/platforms/platform.ts';
import { actorOf } from '../../shared/principal.ts';
import type { Handler, Request } from '../outbox.ts';
import { readTable } from '../tables.ts';
import { readPerson } from './identity.ts';
import { readKeys, removeKey } from './keys.ts';
import { voidVotes } from './void-votes.ts';

export async function readPeople({ store }: Pick<Request, 'store'>): Promise<Person[]> {
  return (await readTable(store, 'people')).map(([, json]) => JSON.parse(json));
}

function checkWay(way: string): string {
  const [, platform = '', chatId = ''] = /^(\w+):(.+)$/.exec(way.trim()) ?? [];
  if (!isPlatform(platform)) throw new OutboxError('INVALID_INPUT', `"${way}" is not a way in, such as telegram:5002.`);
  const { label, personId: person, addressProblem } = FACTS[platform];
  const isGroup =
    person && !person.shape.test(chatId) && `"${chatId}" is not a person's id. On ${label}, that ${person.rule}.`;
  const problem = isGroup || addressProblem({ chatId });
  if (problem) throw new OutboxError('INVALID_INPUT', problem);
  return canonicalTarget(`${platform}:${chatId}`);
}

async function write(request: Request, name: string, person: Omit<Person, 'at'> | undefined, cause: string) {
  const args = { id: personId(name), person, cause, actor: actorOf(request.principal) };
  const { refusal, way, owner } = await request.store.commit<{ refusal?: string; way: string; owner: string }>(
    'people',
    args,
  );
  if (refusal === 'taken') throw new OutboxError('CONFLICT', `${way} is already ${owner}'s. Nothing was changed.`);
  if (!refusal) return;
  const names = (await readPeople(request)).map((one) => one.name);
  throw new OutboxError('NOT_FOUND', `There is no person named "${name}".${didYouMean(nearest(name, names))}`);
}

function changed(before: Person | undefined, input: Input<'setPerson'>): Omit<Person, 'at'> {
  const unlinked = input.unlink?.map(checkWay) ?? [];
  const ways = [...new Set([...(before?.ways ?? []), ...(input.ways?.map(checkWay) ?? [])])].filter(
    (way) => !unlinked.includes(way),
  );
  const role = input.role ?? before?.role ?? 'approver';
  const personalities = [...new Set(input.personalities ?? before?.personalities)];
  if (role === 'admin' && personalities.length > 0) {
    throw new OutboxError('INVALID_INPUT', 'An admin cannot be limited to some personalities. Use the approver role.');
  }
  return {
    name: before?.name ?? input.name,
    role,
    personalities: personalities.length > 0 ? personalities : undefined,
    until: input.until === null ? undefined : (input.until ?? before?.until),
    ways: ways.length > 0 ? ways : undefined,
  };
}

export const setPerson: Handler<'setPerson'> = async (request, input) => {
  const before = await readPerson(request.store, input.name);
  const person = changed(before, input);
  const terms = [person.role, person.personalities && `for ${person.personalities.join(', ')}`, ...(person.ways ?? [])];
  await write(
    request,
    person.name,
    person,
    `${before ? 'changed' : 'added'} ${person.name}: ${terms.filter(Boolean).join('; ')}`,
  );
  // Narrower rights take back the votes that they no longer cover.
  const voided = before ? await voidVotes(request, (vote) => vote.person === personId(person.name)) : [];
  return { name: person.name, voided };
};

export const removePerson: Handler<'removePerson'> = async (request, { name }) => {
  await write(request, name, undefined, `removed ${name}`);
  const theirs = (await readKeys(request.store)).filter(({ person }) => person === personId(name));
  for (const key of theirs) await removeKey(request, key.name);
  return { removed: name, voided: await voidVotes(request, (vote) => vote.person === personId(name)) };
};

/** Everyone who can decide: the people, and the keys and configured ids that are linked to none of them. */
export const people: Handler<'people'> = async (request) => {
  const { store, config } = request;
  const [all, keys, ways] = await Promise.all([
    readPeople(request),
    readKeys(store),
    store.read((redis) => redis.hgetall(store.key('ways-in'))),
  ]);
  const configured = Object.entries(config.current().channelFilter).flatMap(([platform, filter]) =>
    [...new Set([filter.ownerUserId ?? [], filter.approverUserIds].flat())].map((id) => `${platform}:${id}`),
  );
  const unlinked: Output<'people'>['unlinked'] = [
    ...keys.flatMap(({ name, role, personalities, person }) =>
      !person && (role === 'approver' || role === 'admin') ? { way: `key:${name}`, role, personalities } : [],
    ),
    ...configured.filter((way) => !(way in ways)).map((way) => ({ way, role: 'approver' as const })),
  ];
  const withKeys = all.map(({ at, ways = [], ...person }) => {
    const own = keys.filter((key) => key.person === personId(person.name)).map(({ name }) => `key:${name}`);
    return { ...person, ways: [...ways, ...own], createdAt: at };
  });
  return { people: withKeys, unlinked };
};
