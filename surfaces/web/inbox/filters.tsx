import { useId } from 'react';
import { revealLine } from '../../../shared/text/invisible.ts';
import { queryString } from '../api.ts';
import { inboxPath, navigate } from '../frame/navigation.tsx';
import { useSession } from '../frame/session.ts';
import { useStatus } from '../queries.ts';
import type { Filter } from './read-inbox.ts';

interface ChooserProps {
  label: string;
  all: string;
  value: string | undefined;
  options: string[];
  onChoose(value: string): void;
}

export function Chooser({ label, all, value = '', options, onChoose }: ChooserProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChoose(event.target.value)}>
      <option value="">{all}</option>
      {[...new Set([...options, value])].filter(Boolean).map((option) => (
        <option key={option} value={option}>
          {revealLine(option)}
        </option>
      ))}
    </select>
  );
}

interface Props {
  filter: Filter;
  team: string | undefined;
  /** Those of the cards on screen. */
  seen: { personalities: string[]; targets: string[] };
}

/** The filter lives in the address, so it can be bookmarked. */
export function Filters({ filter, team, seen }: Props) {
  const { personalities } = useSession();
  const bots = useStatus().data?.bots.map(({ key }) => key) ?? [];
  const targets = useId();

  function apply(change: Partial<Filter>) {
    const { personality, ...rest } = { ...filter, ...change };
    navigate(inboxPath(personality, personality === filter.personality ? team : undefined) + queryString(rest));
  }

  function applyTarget({ value }: HTMLInputElement) {
    if (value.trim() !== (filter.target ?? '')) apply({ target: value.trim() });
  }

  return (
    <search className="filters">
      <Chooser
        label="Personality"
        all="All personalities"
        value={filter.personality}
        options={[...personalities, ...seen.personalities]}
        onChoose={(personality) => apply({ personality })}
      />
      <Chooser label="Bot" all="All bots" value={filter.bot} options={bots} onChoose={(bot) => apply({ bot })} />
      <input
        key={filter.target}
        type="search"
        aria-label="Destination, as platform:chat"
        placeholder="Destination"
        list={targets}
        defaultValue={filter.target}
        onChange={({ target }) => ['', ...seen.targets].includes(target.value) && applyTarget(target)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && applyTarget(currentTarget)}
        onBlur={({ target }) => applyTarget(target)}
      />
      <datalist id={targets}>
        {seen.targets.map((target) => (
          <option key={target} value={target} />
        ))}
      </datalist>
    </search>
  );
}
