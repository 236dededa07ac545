import { useRef } from 'react';
import type { Input } from '../../../shared/api/schemas.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { useSession } from '../frame/session.ts';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { useSteady } from '../parts/use-steady.ts';
import { useRead, useWrite } from '../queries.ts';

function Gate({ personality, tool, gated }: Input<'setGate'>) {
  const { isAdmin } = useSession();
  const row = useRef<HTMLLIElement>(null);
  const toggle = useWrite(() => call('setGate', { personality, tool, gated: !gated }));
  // An agent adds a row by calling a new tool, so a row can move under a click.
  const ready = useSteady(row, String(gated)) && !toggle.isPending;
  return (
    <li ref={row}>
      <div className="spread">
        <p>
          <strong>
            <Line text={tool} />
          </strong>
          <span className="facts">
            <Line text={personality} />
          </span>
        </p>
        <button
          type="button"
          role="switch"
          className="lock"
          aria-checked={gated}
          aria-label={revealLine(`${tool} gated for ${personality}`)}
          aria-disabled={!ready}
          disabled={!isAdmin}
          onClick={() => ready && toggle.mutate()}
        >
          <Icon name={gated ? 'locked' : 'unlocked'} />
          {gated ? 'gated' : 'open'}
        </button>
      </div>
      <Problem error={toggle.error} />
    </li>
  );
}

export function Gates() {
  const { isAdmin } = useSession();
  const read = useRead('gates', {});
  return (
    <Section title="Tool gates" aside={isAdmin ? 'A gated call waits for a person' : 'Only an admin can change these'}>
      <Loaded read={read}>
        {({ gates }) =>
          gates.length === 0 ? (
            <Empty>
              No agent has called a tool yet. Each tool appears here at its first call, or when the MCP proxy lists it,
              gated.
            </Empty>
          ) : (
            <ul className="panel rows">
              {gates.map((gate) => (
                <Gate key={`${gate.personality}|${gate.tool}`} {...gate} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}
