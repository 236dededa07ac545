import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { Section } from '../parts/section.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { Ago } from '../parts/time.tsx';
import { useToast } from '../parts/toast.tsx';
import { useRead, useWrite } from '../reading.ts';

function describe(scope: string): string {
  const [agent, , channel, ...recipient] = scope.split('|');
  return `${agent} → ${channel}:${recipient.join('|')}`;
}

export function TrustedScopes() {
  const read = useRead('trust', {});
  const toast = useToast();
  const revoke = useWrite(async (scope: string) => {
    await call('revokeTrust', { scope });
    toast(`${describe(scope)} needs approval again.`);
  });

  return (
    <Section title="Trusted scopes" aside="These post without asking">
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
              {scopes.map(({ scope, personalityId, by, at }) => (
                <li key={scope} className="spread">
                  <p>
                    <strong>
                      <Line text={describe(scope)} />
                    </strong>
                    <span className="facts">
                      <Line text={`by ${by}`} />
                      <Ago at={at} />
                      {!ladders.includes(personalityId) && <span>not in force: the ladder is off</span>}
                    </span>
                  </p>
                  <button
                    type="button"
                    aria-label={revealLine(`Revoke ${describe(scope)}`)}
                    onClick={() => revoke.mutate(scope)}
                  >
                    Revoke
                  </button>
                </li>
              ))}
            </ul>
          )
        }
      </Loaded>
      <Problem error={revoke.error} />
    </Section>
  );
}
