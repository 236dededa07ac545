import { OutboxError } from '../errors.ts';
import { DAY } from '../limits.ts';
import { parseTime } from './parse.ts';
import { localZone } from './zone.ts';

/** When a person's access ends, as an admin types it: `never`, `90d`, `31 mar` (through that day) or `fri 17:00`. */
export async function parseAccessEnd(typed: string): Promise<number | 'never'> {
  const text = typed.trim().toLowerCase();
  if (text === 'never') return 'never';
  const days = /^(?:in )?([1-9]\d{0,3}) ?(?:d|days?)$/.exec(text)?.[1];
  if (days) return Date.now() + Number(days) * DAY;
  const { at, problem } = await parseTime(typed, { zone: localZone(), purpose: 'end' });
  if (at === undefined) throw new OutboxError('INVALID_INPUT', problem);
  return at;
}
