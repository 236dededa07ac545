import { useRef, useState } from 'react';
import type { ToolRule } from '../../../shared/model/tool-rule.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { useSession } from '../frame/session.ts';
import { Dialog } from '../parts/dialog.tsx';
import { Section } from '../parts/section.tsx';
import { Empty, Loaded, Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { useSteady } from '../parts/use-steady.ts';
import { useRead, useWrite } from '../queries.ts';
import { RuleForm } from './rule-form.tsx';
import { Until } from './until.tsx';

function Rule({ id, personality, tool, effect, when, by, expiresAt }: ToolRule) {
  const { isAdmin } = useSession();
  const row = useRef<HTMLLIElement>(null);
  const remove = useWrite(() => call('removeRule', { rule: id }));
  // Removing one rule moves the next under the pointer.
  const ready = useSteady(row, id) && !remove.isPending;
  return (
    <li ref={row}>
      <div className="spread">
        <p>
          <strong>
            <Line text={`${effect === 'allow' ? 'Allow' : 'Deny'} ${tool}`} />
          </strong>{' '}
          when{' '}
          <code>
            <Line text={when} />
          </code>
          <span className="facts">
            <Line text={personality} />
            <Line text={`by ${by}`} />
            <Until at={expiresAt} />
            <span>{id}</span>
          </span>
        </p>
        {isAdmin && (
          <button
            type="button"
            aria-label={revealLine(`Remove: ${effect} ${tool} when ${when}`)}
            aria-disabled={!ready}
            onClick={() => ready && remove.mutate()}
          >
            Remove
          </button>
        )}
      </div>
      <Problem error={remove.error} />
    </li>
  );
}

export function ToolRules() {
  const { isAdmin } = useSession();
  const [isAdding, setIsAdding] = useState(false);
  const read = useRead('rules', {});
  const add = isAdmin && (
    <button type="button" onClick={() => setIsAdding(true)}>
      Add a rule…
    </button>
  );
  return (
    <Section title="Rules on arguments" aside={add}>
      <Loaded read={read}>
        {({ rules }) =>
          rules.length === 0 ? (
            <Empty>No rules. A rule allows or denies a tool's calls by their arguments, and a denial wins.</Empty>
          ) : (
            <ul className="panel rows">
              {rules.map((rule) => (
                <Rule key={rule.id} {...rule} />
              ))}
            </ul>
          )
        }
      </Loaded>
      {isAdding && (
        <Dialog title="Add a rule" onClose={() => setIsAdding(false)}>
          <RuleForm onDone={() => setIsAdding(false)} />
        </Dialog>
      )}
    </Section>
  );
}
