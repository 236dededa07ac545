import type { Output } from '../../../shared/api/schemas.ts';
import { targetLabel } from '../../../shared/describe.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { ActionRow, Rows } from '../parts/rows.tsx';
import { Section } from '../parts/section.tsx';
import { Loaded } from '../parts/states.tsx';
import { Sentence } from '../parts/text.tsx';
import { Ago, untilLine } from '../parts/time.tsx';
import { useToast } from '../parts/toast.tsx';
import { useRead } from '../queries.ts';

type Trusted = Output<'trust'>['scopes'][number];

function describe({ scope, ...label }: Trusted): string {
  const [agent, tool, channel, ...recipient] = scope.split('|');
  if (channel === 'tool') return `${agent} → ${tool}${recipient[0] === '*' ? '' : ` with ${recipient.join('|')}`}`;
  return `${agent} → ${targetLabel(`${channel}:${recipient.join('|')}`, label)}`;
}

function TrustedScope({ inForce, ...trusted }: Trusted & { inForce: boolean }) {
  const { scope, by, at, expiresAt } = trusted;
  const toast = useToast();
  const name = describe(trusted);
  async function revoke() {
    await call('revokeTrust', { scope });
    toast(`${name} needs approval again.`);
  }
  return (
    <ActionRow
      name={name}
      facts={[`by ${by}`, untilLine(expiresAt), !inForce && 'not in force: the ladder is off']}
      moreFacts={<Ago at={at} />}
      version={scope}
      button={{ 'aria-label': revealLine(`Revoke ${name}`), children: 'Revoke' }}
      act={revoke}
    />
  );
}

const HOW_TO_TRUST = 'Choose “Always allow” on a draft to trust its agent with that one destination.';
const HOW_TO_OFFER = 'Set `outbound_policy.trust_ladder: true` in a personality to offer “Always allow”.';

export function TrustedScopes() {
  const read = useRead('trust', {});
  return (
    <Section title="Trusted scopes" aside="These post or run without asking">
      <Loaded read={read}>
        {({ scopes, ladders }) => (
          <Rows empty={<Sentence text={`Nothing is trusted. ${ladders.length > 0 ? HOW_TO_TRUST : HOW_TO_OFFER}`} />}>
            {scopes.map((one) => (
              <TrustedScope key={one.scope} {...one} inForce={ladders.includes(one.personalityId)} />
            ))}
          </Rows>
        )}
      </Loaded>
    </Section>
  );
}
