import { useEffect, useEffectEvent, useId, useState } from 'react';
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

const TYPING_PAUSE_MS = 400;

/** Filters once the typing pauses. The field keeps its focus and its text while the inbox follows. */
function DestinationField({
  value,
  options,
  onChoose,
}: { value: string } & Pick<ChooserProps, 'options' | 'onChoose'>) {
  const list = useId();
  const [typed, setTyped] = useState<string>();

  function choose() {
    if (typed !== undefined && typed.trim() !== value) onChoose(typed.trim());
    setTyped(undefined);
  }
  const onPause = useEffectEvent(choose);
  useEffect(() => {
    if (typed === undefined || !/^$|:\S+$/.test(typed)) return;
    const timer = setTimeout(onPause, TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <>
      <input
        type="search"
        aria-label="Destination, as platform:chat"
        placeholder="Destination"
        list={list}
        value={typed ?? value}
        onChange={({ target }) => setTyped(target.value)}
        onKeyDown={({ key }) => key === 'Enter' && choose()}
        onBlur={choose}
      />
      <datalist id={list}>
        {options.map((option) => (
          <option key={option} value={option} />
        ))}
      </datalist>
    </>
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

  function apply(change: Partial<Filter>) {
    const { personality, ...rest } = { ...filter, ...change };
    navigate(inboxPath(personality, personality === filter.personality ? team : undefined) + queryString(rest));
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
      <DestinationField value={filter.target ?? ''} options={seen.targets} onChoose={(target) => apply({ target })} />
    </search>
  );
}
