import { useQuery } from '@tanstack/react-query';
import { useId } from 'react';
import { type ParsedTime, parseTime } from '../../../shared/time/parse.ts';
import { Line } from '../parts/text.tsx';
import { duration, localTime, useNow, ZONE } from '../parts/time.tsx';

/** How the typed time is read. Words such as "in 2 hours" are read once, so what was echoed is what is saved. */
export function useReading(typed: string): ParsedTime | undefined {
  const now = useNow();
  return useQuery({
    queryKey: ['time', typed],
    queryFn: () => parseTime(typed, { zone: ZONE, now }),
    enabled: typed.trim() !== '',
    refetchInterval: false,
  }).data;
}

interface Props {
  label: string;
  typed: string;
  reading: ParsedTime | undefined;
  onChange(typed: string): void;
}

export function TimeField({ label, typed, reading, onChange }: Props) {
  const echo = useId();
  const now = useNow();
  const line =
    reading?.at === undefined
      ? (reading?.problem ?? `Such as “tue 9:00” or “tomorrow 14:30”, in ${ZONE}.`)
      : `${localTime(reading.at)}, in ${duration(reading.at - now)}`;
  return (
    <div className="field">
      <label className="field">
        {label}
        <input
          aria-describedby={echo}
          autoComplete="off"
          value={typed}
          onChange={({ target }) => onChange(target.value)}
        />
      </label>
      <p id={echo} role="status" className={`reading ${reading ? (reading.problem ? 'warn' : 'good') : ''}`}>
        <Line text={line} />
      </p>
    </div>
  );
}
