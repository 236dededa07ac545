import type { Activity } from '../../../shared/fleet.ts';

const OUTCOMES = ['sent', 'rejected', 'failed'] as const;
const SERIES = ['proposed', ...OUTCOMES] as const;
const HEIGHT = 100;

type Hour = Activity['hours'][number];

const clock = ({ startsAt }: Hour) =>
  new Date(startsAt).toLocaleTimeString(undefined, { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' });
const figures = (hour: Hour) => `${clock(hour)}: ${SERIES.map((name) => `${hour[name]} ${name}`).join(', ')}`;
const ended = (hour: Hour, upTo: number = OUTCOMES.length) =>
  OUTCOMES.slice(0, upTo).reduce((sum, name) => sum + hour[name], 0);

/** For each hour, a bar of proposals beside a bar of outcomes. */
export function DayChart({ hours }: { hours: Hour[] }) {
  const peak = Math.max(1, ...hours.flatMap((hour) => [hour.proposed, ended(hour)]));
  const scale = HEIGHT / peak;
  const busy = hours.filter((hour) => hour.proposed + ended(hour) > 0);

  return (
    <figure className="panel chart">
      <figcaption className="legend">
        {SERIES.map((name) => (
          <span key={name} className={name}>
            <strong>{hours.reduce((sum, hour) => sum + hour[name], 0).toLocaleString()}</strong>{' '}
            {name === 'failed' ? 'failed or unconfirmed' : name}
          </span>
        ))}
      </figcaption>
      <p className="axis" aria-hidden="true">
        {peak.toLocaleString()} an hour
      </p>
      <svg
        viewBox={`0 0 ${hours.length} ${HEIGHT}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`By hour. ${busy.map(figures).join('. ') || 'Nothing happened'}.`}
      >
        {hours.map((hour, x) => (
          <g key={hour.startsAt}>
            <title>{figures(hour)}</title>
            <rect className="slot" x={x} width={1} height={HEIGHT} />
            <rect
              className="proposed"
              x={x + 0.12}
              width={0.36}
              y={HEIGHT - hour.proposed * scale}
              height={hour.proposed * scale}
            />
            {OUTCOMES.map((name, index) => (
              <rect
                key={name}
                className={name}
                x={x + 0.52}
                width={0.36}
                y={HEIGHT - ended(hour, index + 1) * scale}
                height={hour[name] * scale}
              />
            ))}
          </g>
        ))}
      </svg>
      <p className="axis spread" aria-hidden="true">
        {hours.map((hour, index) => index % 6 === 0 && <span key={hour.startsAt}>{clock(hour)}</span>)}
        <span>now</span>
      </p>
    </figure>
  );
}
