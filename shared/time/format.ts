import { instantsOf, offsetText, type WallClock, wallClockAt } from './zone.ts';

/** `Tue 5 Jan 2027` */
export function formatDay(wall: WallClock): string {
  return new Date(wall).toUTCString().slice(0, 16).replace(/, 0?/, ' ');
}

/** `09:00` */
export const formatClock = (wall: WallClock) => new Date(wall).toISOString().slice(11, 16);

/**
 * `Tue 5 Jan 2027, 09:00 Europe/Berlin`, which `parseTime` reads back. In the hour that daylight saving repeats, the
 * offset says which of the two is meant.
 */
export function formatTime(at: number, zone: string): string {
  const wall = wallClockAt(at, zone);
  const offset = instantsOf(wall, zone).length > 1 ? ` ${offsetText(at, zone)}` : '';
  return `${formatDay(wall)}, ${formatClock(wall)}${offset} ${zone}`;
}
