import { useState } from 'react';
import type { Input } from '../../../shared/api/schemas.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { useSession } from '../frame/session.ts';
import { Icon } from '../parts/icon.tsx';
import { ActionRow, Rows } from '../parts/rows.tsx';
import { Section } from '../parts/section.tsx';
import { Loaded, Warnings } from '../parts/states.tsx';
import { useRead } from '../queries.ts';

function Gate({ personality, tool, gated }: Input<'setGate'>) {
  const { isAdmin } = useSession();
  const [warnings, setWarnings] = useState<string[]>();
  const button = {
    role: 'switch',
    className: 'lock',
    'aria-checked': gated,
    'aria-label': revealLine(`${tool} gated for ${personality}`),
    disabled: !isAdmin,
    children: (
      <>
        <Icon name={gated ? 'locked' : 'unlocked'} />
        {gated ? 'gated' : 'open'}
      </>
    ),
  };
  const toggle = async () => setWarnings((await call('setGate', { personality, tool, gated: !gated })).warnings);
  return (
    <ActionRow name={tool} facts={[personality]} version={String(gated)} button={button} act={toggle}>
      <Warnings warnings={warnings} />
    </ActionRow>
  );
}

export function Gates() {
  const { isAdmin } = useSession();
  const read = useRead('gates', {});
  return (
    <Section title="Tool gates" aside={isAdmin ? 'A gated call waits for a person' : 'Only an admin can change these'}>
      <Loaded read={read}>
        {({ gates }) => (
          <Rows empty="No agent has called a tool yet. Each tool appears here at its first call, or when the MCP proxy lists it, gated.">
            {gates.map((gate) => (
              <Gate key={`${gate.personality}|${gate.tool}`} {...gate} />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
