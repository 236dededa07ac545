import type { Input, Output } from '../../shared/api/schemas.ts';
import { didYouMean, nearest } from '../../shared/config/spelling.ts';
import { OutboxError } from '../../shared/errors.ts';
import { type Person, personId, type Vote } from '../../shared/model/person.ts';
import { canonicalTarget } from '../../shared/model/target.ts';
import { FACTS } from '../../shared/platforms/facts.ts';
import { isPlatform } from '../../shared/platforms/platform.ts';
import { actorOf } from '../../shared/principal.ts';
import type { Handler, Request } from '../outbox.ts';
import { revokeLapsedTrust } from '../trust.ts';
import { announceAccessChange, readPeople, readPerson } from './identity.ts';
import { readKeys, removeKey } from './keys.ts';
import { quorumProblems } from './quorum.ts';
import { looksLike, skeletonsOf } from './similar-names.ts';
import { unknownPersonalities } from './unknown-personalities.ts';
import { voidVotes } from './void-votes.ts';

/** What the audit log and a revision call a decider or an author who is no person. */
const RESERVED_NAMES = ['policy', 'agent'];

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

interface Write {
  id: string;
  /** Absent to remove them. */
  person?: Omit<Person, 'at'>;
  /** The stored JSON that `person` was made from. */
  expected?: string | undefined;
  cause: string;
}

type Written =
  | { refusal?: 'missing' | 'changed' }
  | { refusal: 'taken'; way: string; owner: string }
  | { refusal: 'alike'; other: string };

export async function writePerson({ store, principal }: Request, write: Write): Promise<Written> {
  const skeletons = write.person && skeletonsOf(write.person.name);
  const written = await store.commit<Written>('people', { ...write, skeletons, actor: actorOf(principal) });
  if (!written.refusal) await announceAccessChange(store);
  return written;
}

function changed(before: Person | undefined, input: Input<'setPerson'>): Omit<Person, 'at'> {
  const unlinked = input.unlink?.map(checkWay) ?? [];
  const stranger = unlinked.find((way) => !before?.ways?.includes(way));
  if (stranger)
    throw new OutboxError('INVALID_INPUT', `${stranger} is not linked to ${input.name}. Nothing was changed.`);
  const ways = [...new Set([...(before?.ways ?? []), ...(input.ways?.map(checkWay) ?? [])])].filter(
    (way) => !unlinked.includes(way),
  );
  const reserved = RESERVED_NAMES.find((name) => looksLike(input.name, name));
  if (reserved)
    throw new OutboxError('INVALID_INPUT', `"${input.name}" looks like "${reserved}", which no person may be named.`);
  const role = input.role ?? before?.role ?? 'approver';
  const personalities = [...new Set(input.personalities ?? before?.personalities)];
  if (role === 'admin' && personalities.length > 0) {
    throw new OutboxError('INVALID_INPUT', 'An admin cannot be limited to some personalities. Use the approver role.');
  }
  return {
    name: before?.name ?? input.name,
    role,
    personalities: personalities.length > 0 ? personalities : undefined,
    until: input.until === 'never' ? undefined : (input.until ?? before?.until),
    ways: ways.length > 0 ? ways : undefined,
  };
}

/** A vote from before a chat id was linked to them has only that id. */
function isVoteOf(id: string, ways: string[] = []) {
  return ({ person, by }: Vote) => person === id || ways.includes(by);
}

function whyNotWritten(written: Written, name: string): string {
  if (written.refusal === 'taken') return `${written.way} is already ${written.owner}'s.`;
  if (written.refusal === 'alike')
    return `"${name}" looks like "${written.other}", who is already a person. Use that spelling to change them, or a name that tells the two apart.`;
  return `Someone has just changed or removed ${name}: try again.`;
}

export const setPerson: Handler<'setPerson'> = async (request, input) => {
  const { store, config } = request;
  const id = personId(input.name);
  const expected = (await store.read((redis) => redis.hget(store.key('people'), id))) ?? undefined;
  const before: Person | undefined = expected && JSON.parse(expected);
  const person = changed(before, input);
  const terms = [
    person.role,
    person.personalities && `for ${person.personalities.join(', ')}`,
    person.until !== undefined && `until ${new Date(person.until).toISOString()}`,
    ...(person.ways ?? []),
  ];
  const cause = `${expected ? 'changed' : 'added'} ${person.name}: ${terms.filter(Boolean).join('; ')}`;
  // Trust that ended with their end date must not come back with a later one.
  const endedEarlier = before?.until === undefined ? [] : await revokeLapsedTrust(request);
  const written = await writePerson(request, { id, person, expected, cause });
  if (written.refusal) throw new OutboxError('CONFLICT', `${whyNotWritten(written, person.name)} Nothing was changed.`);

  // Narrower rights take back the votes and the trust that they no longer cover.
  const isLimited = person.personalities !== undefined || person.until !== undefined;
  const mayLoseVotes = expected !== undefined || (isLimited && person.ways !== undefined);
  const voided = mayLoseVotes ? await voidVotes(request, isVoteOf(id, person.ways)) : [];
  const warnings = [
    ...endedEarlier,
    ...(mayLoseVotes ? await revokeLapsedTrust(request) : []),
    ...unknownPersonalities(config.current(), input.personalities),
    ...((await quorumProblems(request)) ?? []),
  ];
  return { name: person.name, voided, ...(warnings.length > 0 && { warnings }) };
};

export const removePerson: Handler<'removePerson'> = async (request, input) => {
  const id = personId(input.name);
  const { name = input.name, ways = [] } = (await readPerson(request.store, id)) ?? {};
  if ((await writePerson(request, { id, cause: `removed ${name}` })).refusal) {
    const names = (await readPeople(request.store)).map((one) => one.name);
    throw new OutboxError('NOT_FOUND', `There is no person named "${name}".${didYouMean(nearest(name, names))}`);
  }
  const theirs = (await readKeys(request.store)).filter(({ person }) => person === id);
  for (const key of theirs) await removeKey(request, key.name);
  const voided = await voidVotes(request, isVoteOf(id, ways));
  const warnings = [...(await revokeLapsedTrust(request)), ...((await quorumProblems(request)) ?? [])];
  return { removed: name, voided, ...(warnings.length > 0 && { warnings }) };
};

/** Everyone who can decide: the people, and the keys and configured ids that are linked to none of them. */
export const people: Handler<'people'> = async (request) => {
  const { store, config } = request;
  const [all, keys, ways, now] = await Promise.all([
    readPeople(store),
    readKeys(store),
    store.read((redis) => redis.hgetall(store.key('ways-in'))),
    store.now(),
  ]);
  const configured = Object.entries(config.current().channelFilter).flatMap(([platform, filter]) =>
    [...new Set([filter.ownerUserId ?? [], filter.approverUserIds].flat())].map((id) => `${platform}:${id}`),
  );
  const unlinked: Output<'people'>['unlinked'] = [
    ...keys.flatMap(({ name, role, personalities, person, expiresAt = Infinity }) =>
      !person && (role === 'approver' || role === 'admin') && now < expiresAt
        ? { way: `key:${name}`, role, personalities }
        : [],
    ),
    ...configured.filter((way) => !(way in ways)).map((way) => ({ way, role: 'approver' as const })),
  ];
  const withKeys = all.map(({ at, ways = [], ...person }) => {
    const own = keys
      .filter((key) => key.person === personId(person.name) && key.createdAt >= at)
      .map(({ name }) => `key:${name}`);
    return { ...person, ways: [...ways, ...own], createdAt: at };
  });
  return { people: withKeys, unlinked };
};
