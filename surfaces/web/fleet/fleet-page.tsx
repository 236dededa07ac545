import type { HostReport, Status } from '../../../shared/fleet.ts';
import { storageLine } from '../../../shared/storage-health.ts';
import { useSession } from '../frame/session.ts';
import { Row, Rows } from '../parts/rows.tsx';
import { Section } from '../parts/section.tsx';
import { Loaded } from '../parts/states.tsx';
import { Sentence } from '../parts/text.tsx';
import { Ago, duration } from '../parts/time.tsx';
import { useRead, useStatus } from '../queries.ts';
import { concernsOf } from './concerns.ts';
import { DayChart } from './day-chart.tsx';
import { PauseButton } from './pauses.tsx';

function Figures(status: Status) {
  const { counts, oldestWaitingAt, now } = status;
  const concerns = concernsOf(status);
  const figures = {
    'Waiting for a person': counts.awaiting_approval.toLocaleString(),
    'Longest wait': oldestWaitingAt ? duration(now - oldestWaitingAt) : '–',
    'On their way': (counts.approved + counts.sending).toLocaleString(),
    'Need attention': concerns.reduce((sum, { count }) => sum + count, 0).toLocaleString(),
  };
  return (
    <>
      <dl className="figures">
        {Object.entries(figures).map(([label, value]) => (
          <div key={label} className="panel">
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {concerns.length > 0 && (
        <Section title="What needs attention">
          <ul className="panel rows">
            {concerns.map(({ text }) => (
              <li key={text}>
                <Sentence text={text} />
              </li>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}

function Bot({ bot: { key, platform, hosts, backlog } }: { bot: Status['bots'][number] }) {
  const holders = hosts.length > 0 ? `held by ${hosts.join(', ')}` : 'start a gateway that has its token';
  const aside = (
    <p className="when">
      {hosts.length === 0 && <span className={backlog > 0 ? 'chip bad' : 'chip warn'}>No live host</span>}
      {backlog.toLocaleString()} in backlog
    </p>
  );
  return <Row name={key} facts={[platform, holders]} aside={aside} />;
}

function Host({ host: { id, roles, bots, live, seenAt, policyDigest, notices } }: { host: HostReport }) {
  const facts = [roles.join(', '), `holds ${bots.join(', ') || 'no bot'}`, `policy ${policyDigest.slice(0, 8)}`];
  const aside = (
    <p className="when">
      <span className={live ? 'chip good' : 'chip bad'}>{live ? 'Live' : 'Silent'}</span>
      {!live && <Ago at={seenAt} />}
    </p>
  );
  return (
    <Row name={id} facts={facts} aside={aside}>
      {notices.map(({ botKey, message }) => (
        <p key={`${botKey}${message}`} className="note warn">
          <Sentence text={botKey ? `${botKey}: ${message}` : message} />
        </p>
      ))}
    </Row>
  );
}

export function FleetPage() {
  const { isAdmin } = useSession();
  const status = useStatus();
  const activity = useRead('activity', {});
  const dashboards = isAdmin && (
    <span className="links">
      <a href="/admin/queues">Queues</a>
      <a href="/metrics">Metrics</a>
    </span>
  );

  return (
    <>
      <div className="page-head">
        <h1>Fleet</h1>
        <PauseButton />
      </div>
      {/* The last reading is not kept on screen after a failed one, since it would call dead hosts live. */}
      <Loaded read={{ data: status.error ? undefined : status.data, error: status.error, refetch: status.refetch }}>
        {(fleet) => (
          <>
            <Figures {...fleet} />
            <Section title="The last 24 hours" aside={dashboards}>
              <Loaded read={activity}>{({ hours }) => <DayChart hours={hours} />}</Loaded>
            </Section>
            <Section title="Bots">
              <Rows empty={<Sentence text="No bot is set up. Add one to `config.yaml`, then run `ethos doctor`." />}>
                {fleet.bots.map((bot) => (
                  <Bot key={bot.key} bot={bot} />
                ))}
              </Rows>
            </Section>
            <Section title="Hosts">
              {fleet.policyDrift && (
                <p className="note warn">
                  Live hosts disagree on policy, and the stricter one wins. Compare their files.
                </p>
              )}
              <ul className="panel rows">
                {fleet.hosts.map((host) => (
                  <Host key={host.id} host={host} />
                ))}
              </ul>
            </Section>
            {fleet.storage && (
              <Section title="Store">
                <ul className="panel rows">
                  <li>{storageLine(fleet.storage, fleet.now)}</li>
                </ul>
              </Section>
            )}
          </>
        )}
      </Loaded>
    </>
  );
}
