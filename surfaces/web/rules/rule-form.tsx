import { useMutation } from '@tanstack/react-query';
import { useId, useState } from 'react';
import type { Output } from '../../../shared/api/schemas.ts';
import { DAY, HOUR, LIMITS, SECOND } from '../../../shared/limits.ts';
import { previewLabel, previewSummary } from '../../../shared/rule-preview.ts';
import { call } from '../api.ts';
import { Form } from '../parts/form.tsx';
import { Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { Ago } from '../parts/time.tsx';
import { useRead, useWrite } from '../queries.ts';

const LIVES = { Never: 0, 'In an hour': HOUR, 'In a day': DAY, 'In a week': 7 * DAY, 'In 30 days': 30 * DAY };

function Matches({ calls }: Output<'previewRule'>) {
  return (
    <>
      <p role="status">{previewSummary(calls)}</p>
      {calls.length > 0 && (
        <ul className="panel rows">
          {calls.map((one) => (
            <li key={one.id}>
              <span className="facts">
                <strong>
                  <Line text={previewLabel(one)} />
                </strong>
                <Ago at={one.createdAt} />
              </span>
              <code className="exact source">
                <Line text={one.summary} />
              </code>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

/** A rule can be saved only while the calls that it matches are on screen. */
export function RuleForm({ onDone }: { onDone(added: Output<'addRule'>): void }) {
  const id = useId();
  const gates = useRead('gates', {}).data?.gates ?? [];
  const [subject, setSubject] = useState({ personality: '', tool: '', when: '' });
  const preview = useMutation({ mutationFn: () => call('previewRule', subject) });
  const save = useWrite(({ effect, life }: Record<string, string>) =>
    call('addRule', {
      ...subject,
      effect: effect === 'allow' ? 'allow' : 'deny',
      expiresInSeconds: Number(life) / SECOND || undefined,
    }),
  );

  const bind = (name: keyof typeof subject) => ({
    required: true,
    spellCheck: false,
    autoCapitalize: 'off',
    value: subject[name],
    onChange({ target }: { target: { value: string } }) {
      setSubject({ ...subject, [name]: target.value });
      preview.reset();
    },
  });

  return (
    <Form onSubmit={(fields) => (preview.data ? save.mutate(fields, { onSuccess: onDone }) : preview.mutate())}>
      {(['personality', 'tool'] as const).map((name) => (
        <label key={name} className="field">
          {name === 'tool' ? 'Tool' : 'Personality'}
          <input {...bind(name)} list={id + name} />
          <datalist id={id + name}>
            {[...new Set(gates.map((gate) => gate[name]))].map((value) => (
              <option key={value} value={value} />
            ))}
          </datalist>
        </label>
      ))}
      <label className="field">
        Effect
        <select name="effect">
          <option value="allow">Allow: run it without asking</option>
          <option value="deny">Deny: refuse it without asking</option>
        </select>
      </label>
      <label className="field">
        When (CEL)
        <textarea {...bind('when')} rows={2} maxLength={LIMITS.noteLength} placeholder="args.cents <= 5000" />
      </label>
      <label className="field">
        Expires
        <select name="life">
          {Object.entries(LIVES).map(([label, ms]) => (
            <option key={label} value={ms}>
              {label}
            </option>
          ))}
        </select>
      </label>
      <Problem error={preview.error ?? save.error} />
      {!preview.data && (
        <button type="submit" disabled={preview.isPending}>
          Try it on recent calls
        </button>
      )}
      {preview.data && <Matches {...preview.data} />}
      {preview.data && (
        <button type="submit" className="primary" disabled={save.isPending}>
          Save the rule
        </button>
      )}
    </Form>
  );
}
