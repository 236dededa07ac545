import { type ReactNode, useState } from 'react';
import type { Output } from '../../../shared/api/schemas.ts';
import { personId } from '../../../shared/model/person.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { useSession } from '../frame/session.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Section } from '../parts/section.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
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

interface RowProps {
  name: string;
  role: string;
  personalities?: string[] | undefined;
  until?: number | undefined;
  children: ReactNode;
  actions?: Record<string, () => void>;
}

function Row({ name, role, personalities, until, children, actions = {} }: RowProps) {
  const now = useNow();
  return (
    <li>
      <div className="spread">
        <p>
          <strong>
            <Line text={name} />
          </strong>
          <span className="facts">
            <Line text={personalities ? `${role} for ${personalities.join(', ')}` : role} />
            {until !== undefined && <span>{`${until > now ? 'until' : 'ended'} ${fullTime(until)}`}</span>}
            {children}
          </span>
        </p>
        <div className="spread" style={{ flex: 'none' }}>
          {Object.entries(actions).map(([label, act]) => (
            <button key={label} type="button" aria-label={revealLine(`${label} ${name}`)} onClick={act}>
              {label}
            </button>
          ))}
        </div>
      </div>
    </li>
  );
}

function People({ people, unlinked, open }: Output<'people'> & Open) {
  const configured = unlinked.filter(({ way }) => !way.startsWith('key:'));
  return (
    <>
      <Section title="People" aside="Each counts once">
        {people.length === 0 ? (
          <Empty>Nobody yet. Add people to ask for several approvals, or to use single sign-on.</Empty>
        ) : (
          <ul className="panel rows">
            {people.map((person) => (
              <Row
                key={person.name}
                {...person}
                actions={{
                  Edit: () => open({ kind: 'edit', person }),
                  Remove: () => open({ kind: 'remove', name: person.name }),
                }}
              >
                {(person.ways.length > 0 ? person.ways : ['no way in yet']).map((way) => (
                  <Line key={way} text={way} />
                ))}
              </Row>
            ))}
          </ul>
        )}
      </Section>
      {configured.length > 0 && (
        <Section title="Ids in config.yaml" aside="These decide on cards">
          <ul className="panel rows">
            {configured.map(({ way, ...rights }) => (
              <Row key={way} name={way} {...rights}>
                <span>linked to nobody</span>
              </Row>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function Keys({ keys, people, open }: Output<'keys'> & { people: Listed[] } & Open) {
  const nameOf = (id: string) => people.find(({ name }) => personId(name) === id)?.name ?? id;
  if (keys.length === 0) return <Empty>There are no keys.</Empty>;
  return (
    <ul className="panel rows">
      {keys.map(({ name, person, expiresAt, usedAt, role, personalities }) => (
        <Row
          key={name}
          {...{ name, role, personalities }}
          until={expiresAt}
          actions={{ Revoke: () => open({ kind: 'revoke', name }) }}
        >
          {(role === 'approver' || role === 'admin') && (
            <Line text={`linked to ${person ? nameOf(person) : 'nobody'}`} />
          )}
          <span>
            {usedAt ? (
              <>
                used <Ago at={usedAt} />
              </>
            ) : (
              'no use recorded'
            )}
          </span>
        </Row>
      ))}
    </ul>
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
      <Section
        title="Keys"
        aside={
          <>
            Made with <code>ethos key create</code>
          </>
        }
      >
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
