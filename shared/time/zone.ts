// Converts between instants and what the clocks of an IANA zone show. The pane bundles this file.
import { DAY, MINUTE } from '../limits.ts';

/** A clock's reading, as the epoch milliseconds at which a clock in UTC would show it. */
export type WallClock = number;

/** The zone of this host, or of this browser. */
export function localZone(): string {
  return zoneNamed(new Intl.DateTimeFormat().resolvedOptions().timeZone) ?? 'UTC';
}

/** The name if it is a zone's. An abbreviation such as IST is not: it stands for several. */
export function zoneNamed(name: string | undefined): string | undefined {
  if (!name || !/^(UTC|GMT|[a-z]+\/[\w/+-]+)$/i.test(name)) return undefined;
  try {
    return clockIn(name) && name;
  } catch {
    return undefined;
  }
}

/** Making a formatter costs far more than using one. */
const CLOCKS = new Map<string, Intl.DateTimeFormat>();

function clockIn(timeZone: string): Intl.DateTimeFormat {
  const clock = CLOCKS.get(timeZone) ?? new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
  CLOCKS.set(timeZone, clock);
  return clock;
}

/** `+01:00` */
export function offsetText(at: number, zone: string): string {
  return /[+-]\d\d:\d\d/.exec(clockIn(zone).format(at))?.[0] ?? '+00:00';
}

export function offsetMs(text: string): number {
  const [, sign, hours, minutes = 0] = /([+-])(\d\d?):?(\d\d)?$/.exec(text) ?? [];
  return sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes)) * MINUTE : 0;
}

const offsetAt = (at: number, zone: string) => offsetMs(offsetText(at, zone));

export function wallClockAt(at: number, zone: string): WallClock {
  return at + offsetAt(at, zone);
}

/** When the zone's clocks show this: never if daylight saving skips it, and twice if it repeats it. */
export function instantsOf(wall: WallClock, zone: string): number[] {
  const offsets = new Set([wall - DAY, wall + DAY].map((at) => offsetAt(at, zone)));
  return [...offsets].map((offset) => wall - offset).filter((at) => wallClockAt(at, zone) === wall);
}

/** The first instant of the day. In a zone that skips midnight, that is when the clocks jump. */
export function startOfDay(wall: WallClock, zone: string): number {
  const midnight = wall - (wall % DAY);
  return instantsOf(midnight, zone)[0] ?? midnight - offsetAt(midnight - DAY, zone);
}
