import type { Input, Output } from '../../../shared/api/schemas.ts';
import { OutboxError } from '../../../shared/errors.ts';
import { personId } from '../../../shared/model/person.ts';
import { parseAccessEnd } from '../../../shared/time/access-end.ts';
import { call } from '../api.ts';
import { Form } from '../parts/form.tsx';
import { Problem } from '../parts/states.tsx';
import { localTime } from '../parts/time.tsx';
import { useWrite } from '../queries.ts';
import type { Outcome } from './outcome.tsx';

export type Listed = Output<'people'>['people'][number];

const WAYS = { email: 'Email, for single sign-on', telegram: 'Telegram user id', slack: 'Slack member id' };

const wordsOf = (text: string) => text.split(/[\s,]+/).filter(Boolean);

function fieldsOf(person: Listed | undefined): Record<string, string> {
  const idsOn = (platform: string) =>
    person?.ways.flatMap((way) => (way.startsWith(`${platform}:`) ? way.slice(platform.length + 1) : [])) ?? [];
  return {
    role: person?.role ?? 'approver',
    personalities: person?.personalities?.join(', ') ?? '',
    until: person?.until === undefined ? '' : localTime(person.until),
    ...Object.fromEntries(Object.keys(WAYS).map((platform) => [platform, idsOn(platform).join(', ')])),
  };
}

function waysOf(fields: Record<string, string>): string[] {
  return Object.keys(WAYS).flatMap((platform) => wordsOf(fields[platform] ?? '').map((id) => `${platform}:${id}`));
}

/** Only what was changed is sent, so that the form does not undo what another admin did while it was open. */
async function changeOf(name: string, before: Record<string, string>, after: Record<string, string>) {
  const changed = (field: string) => (after[field] === before[field] ? undefined : after[field]);
  const [until, personalities] = [changed('until'), changed('personalities')];
  const [had, has] = [waysOf(before), waysOf(after)];
  return {
    name,
    role: changed('role') as Input<'setPerson'>['role'],
    personalities: personalities === undefined ? undefined : wordsOf(personalities),
    until: until === undefined ? undefined : await parseAccessEnd(until.trim() || 'never'),
    ways: has.filter((way) => !had.includes(way)),
    unlink: had.filter((way) => !has.some((kept) => kept.toLowerCase() === way.toLowerCase())),
  };
}

interface Props {
  person: Listed | undefined;
  everyone: Listed[];
  onDone(outcome: Outcome): void;
}

export function PersonForm({ person, everyone, onDone }: Props) {
  const before = fieldsOf(person);
  const save = useWrite(async (after: Record<string, string>) => {
    const name = person?.name ?? after.name ?? '';
    if (!person && everyone.some((other) => personId(other.name) === personId(name)))
      throw new OutboxError('CONFLICT', `There is already a person named ${name}. Edit them, or choose another name.`);
    const saved = await call('setPerson', await changeOf(name, before, after));
    onDone({ done: `Saved ${saved.name}.`, ...saved });
  });

  const field = (name: string, label: string, placeholder?: string) => (
    <label key={name} className="field">
      {label}
      <input
        name={name}
        defaultValue={before[name]}
        placeholder={placeholder}
        required={name === 'name'}
        autoComplete="off"
      />
    </label>
  );
  return (
    <Form onSubmit={save.mutate}>
      {!person && field('name', 'Name')}
      <label className="field">
        Role
        <select name="role" defaultValue={before.role}>
          <option value="approver">Approver</option>
          <option value="admin">Admin</option>
        </select>
      </label>
      {field('personalities', 'Personalities', 'All')}
      {Object.entries(WAYS).map(([platform, label]) => field(platform, label))}
      {field('until', 'Access ends', 'Never, or such as 31 mar or 90d')}
      <Problem error={save.error} />
      <button type="submit" className="primary" disabled={save.isPending}>
        Save
      </button>
    </Form>
  );
}
