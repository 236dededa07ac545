import { formatTime } from '../../../shared/time/format.ts';
import { localZone } from '../../../shared/time/zone.ts';

export function Until({ at }: { at: number | undefined }) {
  return at === undefined ? null : <span>until {formatTime(at, localZone())}</span>;
}
