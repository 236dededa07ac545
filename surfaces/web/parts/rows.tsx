// The lists of the pages beside the inbox: people, keys, gates, rules, bots and hosts.
import { type ComponentProps, type ReactNode, useRef } from 'react';
import { useWrite } from '../queries.ts';
import { Empty, Problem } from './states.tsx';
import { type Fact, Facts, Line } from './text.tsx';
import { useSteady } from './use-steady.ts';

/** `empty` stands in for a list with no rows. */
export function Rows({ empty, children }: { empty?: ReactNode; children: ReactNode[] }) {
  if (children.length > 0) return <ul className="panel rows">{children}</ul>;
  return empty && <Empty>{empty}</Empty>;
}

interface RowProps {
  name: string;
  /** Follows the name on its line. */
  detail?: ReactNode;
  facts: Fact[];
  /** Facts that are more than text. */
  moreFacts?: ReactNode;
  /** Stands at the far end. */
  aside?: ReactNode;
  /** Stand below. */
  children?: ReactNode;
}

export function Row({ name, detail, facts, moreFacts, aside, children }: RowProps) {
  return (
    <li className="stack">
      <div className="spread">
        <p>
          <strong>
            <Line text={name} />
          </strong>
          {detail}
          <Facts of={facts}>{moreFacts}</Facts>
        </p>
        {aside}
      </div>
      {children}
    </li>
  );
}

interface ActionRowProps extends Omit<RowProps, 'aside'> {
  /** Changes when the button comes to do something else. */
  version: string;
  /** Absent where the person may not act. */
  button: ComponentProps<'button'> | undefined;
  act(): Promise<unknown>;
}

/** A row whose button acts with no question. Rows come and go under the pointer, so it waits until it has stood still. */
export function ActionRow({ version, button, act, children, ...row }: ActionRowProps) {
  const element = useRef<HTMLButtonElement>(null);
  const write = useWrite(act);
  const ready = useSteady(element, version) && !write.isPending;
  const aside = button && (
    <button ref={element} type="button" aria-disabled={!ready} onClick={() => ready && write.mutate()} {...button} />
  );
  return (
    <Row {...row} aside={aside}>
      <Problem error={write.error} />
      {children}
    </Row>
  );
}
