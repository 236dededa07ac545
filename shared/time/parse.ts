// Reads a time as people type it. chrono-node reads only the day: it computes in the host's zone, which may not be the
// person's, and it guesses where the text has two meanings. The pane bundles this file.
import { DAY, MINUTE } from '../limits.ts';
import { formatClock, formatDay, formatTime } from './format.ts';
import { instantsOf, offsetMs, offsetText, startOfDay, type WallClock, wallClockAt, zoneNamed } from './zone.ts';

export type ParsedTime = { at: number; problem?: undefined } | { at?: undefined; problem: string };

export interface TimeContext {
  zone: string;
  now?: number | undefined;
  /** `send`, the default, looks ahead and needs a time of day. A search's bounds look back, and may be whole days.
   * `end` looks ahead, and a day alone means the end of it. */
  purpose?: 'send' | 'end' | 'since' | 'until';
}

const EXAMPLES = 'Try "tue 9:00", "tomorrow 14:30", "5 mar 9am" or "2027-03-05 09:00".';
const DURATION = /^(in )?(\d{1,5}) ?(m|mins?|minutes?|h|hours?)( ago)?$/;
const CLOCK =
  /(?:^|[ ,]+|(?<=\d)t)(?:at )?(?:(noon)|(\d\d?)(?=:\d\d| ?[ap]m\b)(?::(\d\d)(?::([0-5]\d(?:\.\d+)?))?)? ?([ap]m)?)(?: ?(z|(?:utc|gmt)?[+-](?:0?\d|1[0-4])(?::?[0-5]\d)?))?(?=$|[ ,])/;

/** Milliseconds since midnight. Without am or pm the clock has 24 hours. */
function timeOfDay([, noon, hours = '12', minutes = '0', seconds = '0', half]: RegExpExecArray): number | undefined {
  if (Number(minutes) > 59 || Number(hours) > (half ? 12 : 23) || (half && Number(hours) === 0)) return undefined;
  const hour = noon || !half ? Number(hours) : (Number(hours) % 12) + (half === 'pm' ? 12 : 0);
  return (hour * 60 + Number(minutes)) * MINUTE + Math.round(Number(seconds) * 1000);
}

/** The day's midnight, or what is wrong. Where the words fit many days, the nearest that is `acceptable`. */
async function readDay(words: string, today: WallClock, step: 1 | -1, acceptable: (day: WallClock) => boolean) {
  const nearestOf = (...days: WallClock[]) => days.find(acceptable) ?? days[0] ?? today;
  if (words === '') return nearestOf(today, today + step * DAY);
  if (/(^|\s)\d\d?[/.-]\d\d?\b/.test(words)) {
    const asDate = 'can be read day first or month first. Name the month, as in "5 mar", or write 2027-03-05.';
    return /\d\.\d\d$/.test(words)
      ? `Write a time with a colon, as in "9:30". As a date, "${words}" ${asDate}`
      : `"${words}" ${asDate}`;
  }
  if (/\b(next|last) (mon|tue|wed|thu|fri|sat|sun)(?!th)/.test(words))
    return `"${words}" means different days to different people. Give the weekday alone for the nearest, or a date.`;

  const { casual } = await import('chrono-node/en');
  const date = new Date(today);
  const [found] = casual.parse(words, new Date(date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate(), 12));
  if (found?.text !== words || found.end || /night|morning|noon|evening|now/.test(words)) return undefined;
  const { start } = found;
  if (start.isCertain('hour')) return undefined;
  const [year = 0, month = 0, day = 0, weekday] = (['year', 'month', 'day', 'weekday'] as const).map(
    (field) => start.get(field) ?? undefined,
  );
  if (!start.isCertain('day')) {
    if (weekday === undefined || !/^(on |this )?[a-z]+$/.test(words) || /week/.test(words)) return undefined;
    const first = today + step * ((step * (weekday - date.getUTCDay()) + 7) % 7) * DAY;
    return nearestOf(first, first + step * 7 * DAY);
  }
  const years = start.isCertain('year') ? [year] : [date.getUTCFullYear(), date.getUTCFullYear() + step];
  const meant = nearestOf(...years.map((one) => Date.UTC(one, month - 1, day)));
  if (new Date(meant).getUTCDate() !== day) return undefined;
  const isOtherWeekday = start.isCertain('weekday') && new Date(meant).getUTCDay() !== weekday;
  return isOtherWeekday ? `That date is ${formatDay(meant)}. Correct the weekday or the date.` : meant;
}

function onlyInstant(wall: WallClock, zone: string): ParsedTime {
  const [first, second] = instantsOf(wall, zone);
  const clock = formatClock(wall);
  const on = `on ${formatDay(wall)} in ${zone}`;
  if (first === undefined) return { problem: `There is no ${clock} ${on}: the clocks go forward. Pick another time.` };
  if (second === undefined) return { at: first };
  const [early, late] = [first, second].map((at) => `"${clock} ${offsetText(at, zone)}"`);
  return { problem: `${clock} comes twice ${on}: the clocks go back. Write ${early} or, for the second, ${late}.` };
}

async function read(typed: string, context: Required<TimeContext> & { now: number }): Promise<ParsedTime | undefined> {
  const { now, purpose } = context;
  const step = purpose === 'send' || purpose === 'end' ? 1 : -1;
  const words = typed.trim().split(/\s+/);
  const zone = (zoneNamed(words.at(-1)) && words.pop()) || context.zone;
  const text = words.join(' ').toLowerCase();
  if (text === '') return undefined;

  const [, ahead, count, unit, ago] = DURATION.exec(text) ?? [];
  if (unit) return { at: now + (ahead ? 1 : ago ? -1 : step) * Number(count) * (unit[0] === 'h' ? 60 : 1) * MINUTE };

  const clock = CLOCK.exec(text);
  const time = clock ? timeOfDay(clock) : 0;
  if (time === undefined) return undefined;
  const offset = clock?.[6] ? offsetMs(clock[6]) : undefined;
  const wallNow = offset === undefined ? wallClockAt(now, zone) : now + offset;
  const today = wallNow - (wallNow % DAY);
  const dayWords = text.replace(CLOCK, ' ').replace(/^[ ,]+|[ ,]+$/g, '');
  const latest = purpose === 'end' && !clock ? DAY - 1 : time;
  const day = await readDay(dayWords, today, step, (one) => step * (one + latest - wallNow) >= 0);
  if (typeof day !== 'number') return day === undefined ? undefined : { problem: day };

  if (offset !== undefined) return { at: day + time - offset };
  if (clock) return onlyInstant(day + time, zone);
  if (purpose === 'send') return { problem: `"${text}" has no time of day. Add one, as in "${text} 9:00".` };
  return { at: purpose === 'since' ? startOfDay(day, zone) : startOfDay(day + DAY, zone) - 1 };
}

/** Text that could mean two times, or none, gives a `problem` to show the person, and never a guess. */
export async function parseTime(typed: string, context: TimeContext): Promise<ParsedTime> {
  const { zone, now = Date.now(), purpose = 'send' } = context;
  const parsed = typed.length > 100 ? undefined : await read(typed, { zone, now, purpose });
  if (!parsed) return { problem: `"${typed.trim().slice(0, 100)}" is not a time. ${EXAMPLES}` };
  const hasPassed = (purpose === 'send' || purpose === 'end') && parsed.at !== undefined && parsed.at < now;
  return hasPassed ? { problem: `${formatTime(parsed.at, zone)} has passed. Give a later time.` } : parsed;
}
