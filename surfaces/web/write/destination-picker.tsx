import { destinationOf } from '../../../shared/describe.ts';
import type { Platform } from '../../../shared/platforms/platform.ts';
import { Destination, type Labelled } from '../parts/destination.tsx';
import { Icon } from '../parts/icon.tsx';

export interface Picked {
  ticked: string[];
  /** As typed, with commas or spaces between. */
  others: string;
}

/** A tick counts only while its destination is on screen. */
export function destinationsPicked(known: Labelled[], { ticked, others }: Picked): string[] {
  const shown = known.map(destinationOf).filter((to) => ticked.includes(to));
  return [...new Set([...shown, ...others.split(/[\s,;]+/).filter(Boolean)])];
}

interface Props {
  known: Labelled[];
  picked: Picked;
  onChange(picked: Picked): void;
}

export function DestinationPicker({ known, picked, onChange }: Props) {
  const { ticked, others } = picked;
  const toggle = (to: string) =>
    onChange({ others, ticked: ticked.includes(to) ? ticked.filter((one) => one !== to) : [...ticked, to] });
  return (
    <fieldset className="field">
      <legend>Post to</legend>
      <div className="places">
        {known.map((one) => {
          const to = destinationOf(one);
          return (
            <label key={to} className="check">
              <input type="checkbox" checked={ticked.includes(to)} onChange={() => toggle(to)} />
              <Icon name={one.platform as Platform} />
              <span>
                <Destination of={one} />
              </span>
            </label>
          );
        })}
      </div>
      <input
        aria-label="Other destinations"
        placeholder="Others, such as telegram:@news, email:ann@example.com"
        value={others}
        onChange={({ target }) => onChange({ ticked, others: target.value })}
      />
    </fieldset>
  );
}
