import { Option } from 'commander';
import type { Output } from '../../../shared/api/schemas.ts';
import { accessChangeText } from '../access-change.ts';
import { names, repeated } from '../arguments.ts';
import type { Declare } from '../declare.ts';
import { asLines, asParagraphs, printing, shownTime, table } from '../output.ts';
import { withApi } from '../reach.ts';

const WAY_FLAGS = ['email', 'telegram', 'slack'] as const;

interface AddOptions extends Partial<Record<(typeof WAY_FLAGS)[number] | 'personality' | 'unlink', string[]>> {
  role?: 'approver' | 'admin';
  allPersonalities?: boolean;
  until?: string;
}

function peoplePage({ people, unlinked }: Output<'people'>): string {
  const peopleRows = people.map(({ name, role, personalities, until, ways }) => [
    name,
    role,
    personalities?.join(',') ?? 'all',
    until === undefined ? '-' : shownTime(until) + (until <= Date.now() ? ' (ended)' : ''),
    ways.join(' ') || 'none yet',
  ]);
  const unlinkedRows = unlinked.map(({ way, role, personalities }) => [way, role, personalities?.join(',') ?? 'all']);
  return asParagraphs(
    table(
      ['NAME', 'ROLE', 'PERSONALITIES', 'UNTIL', 'WAYS IN'],
      peopleRows,
      'There are no people. Add one with `ethos people add <name>`.',
    ),
    unlinked.length > 0 &&
      `These can decide too. They are linked to nobody, so they do not count where a policy asks for people:\n${table(['WAY IN', 'ROLE', 'PERSONALITIES'], unlinkedRows)}`,
  );
}

async function add(name: string, options: AddOptions) {
  const { parseAccessEnd } = await import('../../../shared/time/access-end.ts');
  const input = {
    name,
    role: options.role,
    personalities: options.allPersonalities ? [] : options.personality,
    until: options.until === undefined ? undefined : await parseAccessEnd(options.until),
    ways: WAY_FLAGS.flatMap((platform) => options[platform]?.map((id) => `${platform}:${id.trim()}`) ?? []),
    unlink: options.unlink,
  };
  const [saved, { people }] = await withApi(async (api) => [await api.setPerson(input), await api.people({})] as const);
  const theirs = people.filter((person) => person.name === saved.name);
  const advice =
    theirs[0]?.ways.length === 0 && 'Give them a way in: --email, --telegram, --slack, or `ethos key create --person`.';
  const text = asLines(
    peoplePage({ people: theirs, unlinked: [] }),
    advice,
    accessChangeText(`Saved ${saved.name}.`, saved),
  );
  return { json: { ...saved, person: theirs[0] }, text };
}

export const peopleCommands: Declare = (people) => {
  people
    .command('add <name>')
    .description('Add a person, or change one. What is not given stays as it is')
    .addOption(new Option('--role <role>', 'approver unless given').choices(['approver', 'admin']))
    .option('--personality <id>', 'the only personalities that they may decide for', names)
    .addOption(new Option('--all-personalities', 'lift that limit').conflicts('personality'))
    .option('--email <address>', 'for single sign-on', repeated)
    .option('--telegram <id>', 'their Telegram user id', names)
    .option('--slack <id>', 'their Slack member id', names)
    .option('--unlink <way>', 'take away a way in, such as telegram:5002', repeated)
    .option('--until <time>', 'when their access ends: "31 mar", "fri 17:00", 90d or never')
    .action(printing(add));
  people
    .command('list')
    .description('List everyone who can decide: people, keys and configured ids')
    .action(
      printing(async () => {
        const everyone = await withApi((api) => api.people({}));
        return { json: everyone, text: peoplePage(everyone) };
      }),
    );
  people
    .command('remove <name>')
    .description('Remove a person at once on every host, with their keys and their unused votes')
    .action(
      printing(async (name: string) => {
        const removed = await withApi((api) => api.removePerson({ name }));
        return { json: removed, text: accessChangeText(`Removed ${removed.removed}.`, removed) };
      }),
    );
};
