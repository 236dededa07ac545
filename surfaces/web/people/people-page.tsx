import { type ReactNode, useState } from 'react';
import type { Output } from '../../../shared/api/schemas.ts';
import { personId } from '../../../shared/model/person.ts';
import { isPerson } from '../../../shared/principal.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { useSession } from '../frame/session.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Row, Rows } from '../parts/rows.tsx';
import { Section } from '../parts/section.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { type Fact, Sentence } from '../parts/text.tsx';
import { Ago, fullTime, useNow } from '../parts/time.tsx';
import { useRead, useStatus, useWrite } from '../queries.ts';
import { type Outcome, OutcomeNote } from './outcome.tsx';
import { type Listed, PersonForm } from './person-form.tsx';

type Task = { kind: 'edit'; person?: Listed } | { kind: 'remove' | 'revoke'; name: string };
type Open = { open(task: Task): void };

const REMOVALS = {
  remove: { verb: 'Remove', done: 'Removed', operation: 'removePerson', ends: 'Their keys, ids and sign-ins stop' },
  revoke: { verb: 'Revoke', done: 'Revoked', operation: 'revokeKey', ends: 'The key and its sign-ins stop' },
} as const;

function Removal({ kind, name, onDone }: Exclude<Task, { kind: 'edit' }> & { onDone(outcome: Outcome): void }) {
  const { verb, done, operation, ends } = REMOVALS[kind];
  const remove = useWrite(async () => onDone({ done: `${done} ${name}.`, ...(await call(operation, { name })) }));
  return (
    <div className="stack">
      <p>{ends} working at once. Votes on what has not begun to go out are taken back, and so is any trust given.</p>
      <Problem error={remove.error} />
      <button type="button" className="danger" disabled={remove.isPending} onClick={() => remove.mutate()}>
        {verb}
      </button>
    </div>
  );
}

interface AccessProps {
  name: string;
  role: string;
  personalities?: string[] | undefined;
  until?: number | undefined;
  facts: Fact[];
  moreFacts?: ReactNode;
  actions?: Record<string, () => void>;
}

/** A person, a key or a chat id, and what it may do. */
function Access({ name, role, personalities, until, facts, moreFacts, actions = {} }: AccessProps) {
  const now = useNow();
  const rights = personalities ? `${role} for ${personalities.join(', ') || 'no personality'}` : role;
  const end = until !== undefined && `${until > now ? 'until' : 'ended'} ${fullTime(until)}`;
  const aside = (
    <div className="spread" style={{ flex: 'none' }}>
      {Object.entries(actions).map(([label, act]) => (
        <button key={label} type="button" aria-label={revealLine(`${label} ${name}`)} onClick={act}>
          {label}
        </button>
      ))}
    </div>
  );
  return <Row {...{ name, moreFacts, aside }} facts={[rights, end, ...facts]} />;
}

function People({ people, unlinked, open }: Output<'people'> & Open) {
  const configured = unlinked.filter(({ way }) => !way.startsWith('key:'));
  return (
    <>
      <Section title="People" aside="Each counts once">
        <Rows empty="Nobody yet. Add people to ask for several approvals, or to use single sign-on.">
          {people.map((person) => (
            <Access
              key={person.name}
              {...person}
              facts={person.ways.length > 0 ? person.ways : ['no way in yet']}
              actions={{
                Edit: () => open({ kind: 'edit', person }),
                Remove: () => open({ kind: 'remove', name: person.name }),
              }}
            />
          ))}
        </Rows>
      </Section>
      {configured.length > 0 && (
        <Section title="Ids in config.yaml" aside="These decide on cards">
          <Rows>
            {configured.map(({ way, ...rights }) => (
              <Access key={way} name={way} {...rights} facts={['linked to nobody']} />
            ))}
          </Rows>
        </Section>
      )}
    </>
  );
}

function Keys({ keys, people, open }: Output<'keys'> & { people: Listed[] } & Open) {
  const nameOf = (id = 'nobody') => people.find(({ name }) => personId(name) === id)?.name ?? id;
  return (
    <Rows empty="There are no keys.">
      {keys.map(({ name, person, expiresAt, usedAt, role, personalities }) => (
        <Access
          key={name}
          {...{ name, role, personalities }}
          until={expiresAt}
          facts={[isPerson({ name, role }) && `linked to ${nameOf(person)}`, !usedAt && 'no use recorded']}
          moreFacts={
            usedAt && (
              <span>
                used <Ago at={usedAt} />
              </span>
            )
          }
          actions={{ Revoke: () => open({ kind: 'revoke', name }) }}
        />
      ))}
    </Rows>
  );
}

function titleOf(task: Task): string {
  if (task.kind !== 'edit') return `${REMOVALS[task.kind].verb} ${task.name}?`;
  return task.person ? `Edit ${task.person.name}` : 'Add a person';
}

function AdminPage() {
  const [everyone, keys] = [useRead('people', {}), useRead('keys', {})];
  const people = everyone.data?.people ?? [];
  const problems = useStatus().data?.quorumProblems ?? [];
  const [task, setTask] = useState<Task>();
  const [outcome, setOutcome] = useState<Outcome>();

  function finish(done: Outcome) {
    setTask(undefined);
    setOutcome(done);
    scrollTo(0, 0);
  }

  return (
    <>
      <div className="page-head">
        <h1>People</h1>
        <button type="button" onClick={() => setTask({ kind: 'edit' })}>
          Add a person
        </button>
      </div>
      <p className="lead">Who may decide, and the keys of your agents. Every change here is audited.</p>
      <div className="stack" aria-live="polite">
        {outcome && <OutcomeNote {...outcome} warnings={outcome.warnings?.filter((one) => !problems.includes(one))} />}
        {problems.map((problem) => (
          <Problem key={problem} error={problem} />
        ))}
      </div>
      <Loaded read={everyone}>{(data) => <People {...data} open={setTask} />}</Loaded>
      <Section title="Keys" aside={<Sentence text="Made with `ethos key create`" />}>
        <Loaded read={keys}>{(data) => <Keys {...data} people={people} open={setTask} />}</Loaded>
      </Section>
      {task && (
        <Dialog title={revealLine(titleOf(task))} onClose={() => setTask(undefined)}>
          {task.kind === 'edit' ? (
            <PersonForm person={task.person} everyone={people} onDone={finish} />
          ) : (
            <Removal {...task} onDone={finish} />
          )}
        </Dialog>
      )}
    </>
  );
}

export function PeoplePage() {
  return useSession().isAdmin ? <AdminPage /> : <Empty>Only an admin can see and change who may decide.</Empty>;
}
