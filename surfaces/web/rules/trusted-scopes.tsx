import { useRef } from 'react';
import type { Output } from '../../../shared/api/schemas.ts';
import { targetLabel } from '../../../shared/describe.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { Section } from '../parts/section.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { Ago } from '../parts/time.tsx';
import { useToast } from '../parts/toast.tsx';
import { useSteady } from '../parts/use-steady.ts';
import { useRead, useWrite } from '../queries.ts';
import { Until } from './until.tsx';

type Trusted = Output<'trust'>['scopes'][number];

function describe({ scope, ...label }: Trusted): string {
  const [agent, tool, channel, ...recipient] = scope.split('|');
  if (channel === 'tool') return `${agent} → ${tool}${recipient[0] === '*' ? '' : ` with ${recipient.join('|')}`}`;
  return `${agent} → ${targetLabel(`${channel}:${recipient.join('|')}`, label)}`;
}

function TrustedScope({ inForce, ...trusted }: Trusted & { inForce: boolean }) {
  const { scope, by, at, expiresAt } = trusted;
  const row = useRef<HTMLLIElement>(null);
  const toast = useToast();
  const revoke = useWrite(async () => {
    await call('revokeTrust', { scope });
    toast(`${describe(trusted)} needs approval again.`);
  });
  // Revoking one scope moves the next under the pointer.
  const ready = useSteady(row, scope) && !revoke.isPending;
  return (
    <li ref={row}>
      <div className="spread">
        <p>
          <strong>
            <Line text={describe(trusted)} />
          </strong>
          <span className="facts">
            <Line text={`by ${by}`} />
            <Ago at={at} />
            <Until at={expiresAt} />
            {!inForce && <span>not in force: the ladder is off</span>}
          </span>
        </p>
        <button
          type="button"
          aria-label={revealLine(`Revoke ${describe(trusted)}`)}
          aria-disabled={!ready}
          onClick={() => ready && revoke.mutate()}
        >
          Revoke
        </button>
      </div>
      <Problem error={revoke.error} />
    </li>
  );
}

export function TrustedScopes() {
  const read = useRead('trust', {});
  return (
    <Section title="Trusted scopes" aside="These post or run without asking">
      <Loaded read={read}>
        {({ scopes, ladders }) =>
          scopes.length === 0 ? (
            <Empty>
              Nothing is trusted.{' '}
              {ladders.length > 0 ? (
                'Choose “Always allow” on a draft to trust its agent with that one destination.'
              ) : (
                <>
                  Set <code>outbound_policy.trust_ladder: true</code> in a personality to offer “Always allow”.
                </>
              )}
            </Empty>
          ) : (
            <ul className="panel rows">
              {scopes.map((one) => (
                <TrustedScope key={one.scope} {...one} inForce={ladders.includes(one.personalityId)} />
              ))}
            </ul>
          )
        }
      </Loaded>
    </Section>
  );
}
