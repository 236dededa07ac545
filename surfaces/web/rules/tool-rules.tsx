import { useState } from 'react';
import type { Output } from '../../../shared/api/schemas.ts';
import type { ToolRule } from '../../../shared/model/tool-rule.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { useSession } from '../frame/session.ts';
import { Dialog } from '../parts/dialog.tsx';
import { ActionRow, Rows } from '../parts/rows.tsx';
import { Section } from '../parts/section.tsx';
import { Loaded, Warnings } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { untilLine } from '../parts/time.tsx';
import { useRead } from '../queries.ts';
import { RuleForm } from './rule-form.tsx';

function Rule({ id, personality, tool, effect, when, by, expiresAt }: ToolRule) {
  const { isAdmin } = useSession();
  const button = { 'aria-label': revealLine(`Remove: ${effect} ${tool} when ${when}`), children: 'Remove' };
  return (
    <ActionRow
      name={`${effect === 'allow' ? 'Allow' : 'Deny'} ${tool}`}
      detail={
        <>
          {' when '}
          <code>
            <Line text={when} />
          </code>
        </>
      }
      facts={[personality, `by ${by}`, untilLine(expiresAt), id]}
      version={id}
      button={isAdmin ? button : undefined}
      act={() => call('removeRule', { rule: id })}
    />
  );
}

export function ToolRules() {
  const { isAdmin } = useSession();
  const [isAdding, setIsAdding] = useState(false);
  const [added, setAdded] = useState<Output<'addRule'>>();
  const read = useRead('rules', {});
  const isListed = read.data?.rules.some(({ id }) => id === added?.rule.id);
  const add = isAdmin && (
    <button type="button" onClick={() => setIsAdding(true)}>
      Add a rule…
    </button>
  );
  return (
    <Section title="Rules on arguments" aside={add}>
      {isListed && <Warnings warnings={added?.warnings} />}
      <Loaded read={read}>
        {({ rules }) => (
          <Rows empty="No rules. A rule allows or denies a tool's calls by their arguments, and a denial wins.">
            {rules.map((rule) => (
              <Rule key={rule.id} {...rule} />
            ))}
          </Rows>
        )}
      </Loaded>
      {isAdding && (
        <Dialog title="Add a rule" onClose={() => setIsAdding(false)}>
          <RuleForm
            onDone={(answer) => {
              setAdded(answer);
              setIsAdding(false);
            }}
          />
        </Dialog>
      )}
    </Section>
  );
}
