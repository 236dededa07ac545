import { useRef, useState } from 'react';
import { plural } from '../../../shared/describe.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { CardBody } from '../card/card-body.tsx';
import { CardHead } from '../card/card-head.tsx';
import { asVoteIfSo, type Decision, promptOn } from '../card/decisions.ts';
import { HoldOwner } from '../card/hold-owner.tsx';
import { useSession } from '../frame/session.ts';
import type { Entry } from '../inbox/entry.ts';
import { Form } from '../parts/form.tsx';
import { Line } from '../parts/text.tsx';
import { useNow } from '../parts/time.tsx';
import { useSteady } from '../parts/use-steady.ts';
import { useReadThrough } from './use-read-through.ts';

interface Props {
  entries: Entry[];
  isBusy: boolean;
  onDecide(decision: Decision): void;
}

/** Shows every text whole. It has no field and no shortcut, so only pressing its button approves. */
export function ApproveAll({ entries, isBusy, onDecide }: Props) {
  const { principal } = useSession();
  const items = entries.flatMap((entry) => entry.items);
  const box = useRef<HTMLElement>(null);
  const { isRead, showNext } = useReadThrough(box);
  const prompt = promptOn('approve', items, useNow());
  const late = prompt?.kind === 'confirmation' && prompt.late;
  const ready = useSteady(box, `${isRead}:${late}`) && isRead && !isBusy;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must be able to reach it */}
      <section ref={box} tabIndex={0} aria-label="What you approve" className="read-through">
        <div>
          {entries.map((entry) => (
            <div key={entry.id} className="card">
              <CardHead entry={entry} />
              <CardBody entry={entry} />
            </div>
          ))}
          {prompt && (
            <p className="note warn">
              <Line text={prompt.explanation} />
            </p>
          )}
        </div>
      </section>
      <div className="buttons">
        <button
          type="button"
          className="primary"
          aria-disabled={!ready}
          onClick={() => ready && onDecide({ action: 'approve', late })}
        >
          {asVoteIfSo(`Approve ${plural(items.length, 'item')}`, 'approve', items, principal)}
        </button>
        <p className="quiet" role="status">
          {isRead ? 'They are approved in this order.' : 'Scroll through every text first.'}
        </p>
        {!isRead && (
          <button type="button" onClick={showNext}>
            Read on
          </button>
        )}
      </div>
    </>
  );
}

export function ReasonForAll({ action, entries, isBusy, onDecide }: Props & { action: 'hold' | 'reject' }) {
  const items = entries.flatMap((entry) => entry.items);
  const [text, setText] = useState('');
  const [owner, setOwner] = useState('');
  const isHold = action === 'hold';

  return (
    <Form onSubmit={() => isBusy || onDecide({ action, text, owner })}>
      <label className="field">
        {isHold ? 'What do they wait for?' : 'Reason (optional)'}
        <input
          required={isHold}
          maxLength={LIMITS.noteLength}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      {isHold && <HoldOwner items={items} owner={owner} onChange={setOwner} />}
      <button type="submit" className={isHold ? 'primary' : 'danger'} aria-disabled={isBusy}>
        {isHold ? 'Hold' : 'Reject'} {plural(items.length, 'item')}
      </button>
    </Form>
  );
}
