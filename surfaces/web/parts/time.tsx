import { DAY, HOUR, MINUTE } from '../../../shared/limits.ts';
import { formatTime } from '../../../shared/time/format.ts';
import { localZone } from '../../../shared/time/zone.ts';
import { useStatus } from '../queries.ts';

/** Read once, since finding it makes a formatter, and every card asks on every render. */
export const ZONE = localZone();

/** Deadlines are on the store's clock, which this device's may not match. */
export function useNow(): number {
  return useStatus().data?.now ?? Date.now();
}

export function duration(ms: number): string {
  if (ms < HOUR) return `${Math.max(1, Math.round(ms / MINUTE))} min`;
  return ms < 2 * DAY ? `${Math.round(ms / HOUR)} h` : `${Math.round(ms / DAY)} days`;
}

export function fullTime(at: number): string {
  return new Date(at).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'medium' });
}

function Time({ at, className, children }: { at: number; className?: string | undefined; children: string }) {
  return (
    <time dateTime={new Date(at).toISOString()} title={fullTime(at)} className={className}>
      {children}
    </time>
  );
}

export const localTime = (at: number) => formatTime(at, ZONE);

export const untilLine = (at: number | undefined) => at !== undefined && `until ${localTime(at)}`;

export function LocalTime({ at }: { at: number }) {
  return <Time at={at}>{localTime(at)}</Time>;
}

export function Ago({ at }: { at: number }) {
  const ms = useNow() - at;
  return <Time at={at}>{ms < MINUTE ? 'just now' : `${duration(ms)} ago`}</Time>;
}

export function TimeLeft({ until }: { until: number }) {
  const ms = until - useNow();
  return (
    <Time at={until} className={ms < HOUR ? 'urgent' : undefined}>
      {ms > 0 ? `${duration(ms)} left` : 'out of time'}
    </Time>
  );
}

export function Moment({ at }: { at: number }) {
  const parts = { month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit' } as const;
  return <Time at={at}>{new Date(at).toLocaleString(undefined, { ...parts, hourCycle: 'h23' })}</Time>;
}
