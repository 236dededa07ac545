// Times at the command line are in the zone of the machine that it runs on, which TZ can change.
import { OutboxError } from '../../shared/errors.ts';
import { formatTime } from '../../shared/time/format.ts';
import { parseTime, type TimeContext } from '../../shared/time/parse.ts';
import { localZone } from '../../shared/time/zone.ts';

export const localTime = (at: number) => formatTime(at, localZone());

export async function timeFlag(flag: string, typed: string | undefined, purpose?: TimeContext['purpose']) {
  if (typed === undefined) return undefined;
  const { at, problem } = await parseTime(typed, { zone: localZone(), purpose });
  if (problem !== undefined) throw new OutboxError('INVALID_INPUT', `${flag}: ${problem}`);
  return at;
}
