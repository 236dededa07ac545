import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useId, useState } from 'react';
import { destinationHeading, destinationOf } from '../../../shared/describe.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { STATES } from '../../../shared/model/life-cycle.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { stateLabel } from '../card/item-status.ts';
import { Chooser } from '../parts/chooser.tsx';
import { useDestinations } from '../parts/destination.tsx';
import type { Search } from './search.ts';

const TYPING_PAUSE_MS = 400;

interface FieldProps extends Omit<ComponentProps<'input'>, 'value'> {
  value: string | undefined;
  /** Whether a pause in the typing applies this text. Enter and leaving the field always do. */
  isComplete?(typed: string): boolean;
  onChoose(value: string): void;
}

/** Keeps its focus and its text, with any space that it ends in, while the page follows. */
function FilterField({ value = '', isComplete, onChoose, ...input }: FieldProps) {
  const [typed, setTyped] = useState(value);
  const [applied, setApplied] = useState(value);
  if (value !== applied) {
    setApplied(value);
    if (value !== typed.trim()) setTyped(value);
  }

  const choose = () => typed.trim() !== value && onChoose(typed.trim());
  const onPause = useEffectEvent((text: string) => (!text || (isComplete?.(text) ?? true)) && choose());
  useEffect(() => {
    const timer = setTimeout(() => onPause(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <input
      type="search"
      maxLength={LIMITS.nameLength}
      {...input}
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
      onKeyDown={({ key }) => key === 'Enter' && choose()}
      onBlur={choose}
    />
  );
}

interface Props {
  search: Search;
  /** Offered beside the destinations that the config names. */
  seenTargets: string[];
  /** The page's own filters. */
  children: ReactNode;
  onChange(change: Search): void;
}

export function SearchBar({ search, seenTargets, children, onChange }: Props) {
  const list = useId();
  const destinations = useDestinations();
  const [isOpened, setOpened] = useState(false);
  const hasMore = Boolean(search.decidedBy || search.state || search.since || search.until);
  const targets = new Map([
    ...seenTargets.map((target) => [target, ''] as const),
    ...destinations.map((one) => [destinationOf(one), destinationHeading(one)] as const),
  ]);
  const bind = (name: keyof Search) => ({
    value: search[name],
    onChoose: (value: string) => onChange({ [name]: value }),
  });

  return (
    <search className="filters">
      <FilterField className="words" aria-label="Search" placeholder="Search for words" {...bind('q')} />
      {children}
      <FilterField
        aria-label="Destination"
        placeholder="Destination"
        list={list}
        isComplete={(typed) => /:\S+$/.test(typed) || destinations.some((one) => one.destinationName === typed)}
        {...bind('target')}
      />
      <datalist id={list}>
        {[...targets].map(([target, heading]) => (
          <option key={target} value={target} label={revealLine(heading)} />
        ))}
      </datalist>
      {isOpened || hasMore ? (
        <div className="more-filters" onFocusCapture={() => setOpened(true)}>
          <Chooser label="State" all="Any state" options={STATES} labelOf={stateLabel} {...bind('state')} />
          <FilterField aria-label="Decided by" placeholder="Decided by" autoFocus={isOpened} {...bind('decidedBy')} />
          {(['since', 'until'] as const).map((name) => (
            // biome-ignore lint/a11y/noLabelWithoutControl: the field is an input
            <label key={name} className="day">
              {name === 'since' ? 'From' : 'To'}
              <FilterField type="date" max="9999-12-31" isComplete={(day) => day >= '2000'} {...bind(name)} />
            </label>
          ))}
        </div>
      ) : (
        <button type="button" className="plain" onClick={() => setOpened(true)}>
          More filters
        </button>
      )}
    </search>
  );
}
