import { type RefObject, useEffect } from 'react';
import { WAITING_STATES } from '../../../shared/model/life-cycle.ts';
import { Card } from '../card/card.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import { Empty } from '../parts/states.tsx';
import { Sentence } from '../parts/text.tsx';
import { useStatus } from '../queries.ts';
import { heldCount } from './arrange.ts';
import type { Inbox } from './read-inbox.ts';
import { RejectAllButton } from './reject-all.tsx';
import { SECTIONS, sectionOf } from './sections.ts';
import { useArrangement } from './use-arrangement.ts';
import { useCardFocus } from './use-card-focus.ts';

interface Props {
  inbox: Inbox;
  filtered: boolean;
  /** Told which cards cannot leave the screen, so that the next read follows them. */
  held: RefObject<string[]>;
  onMore(section: number): void;
}

export function Cards({ inbox, filtered, held, onMore }: Props) {
  const arrangement = useArrangement(inbox.items);
  const { slots, inUse, latest, catchUp } = arrangement;
  const counts = useStatus().data?.counts;
  useCardFocus(arrangement);

  useEffect(() => {
    held.current = slots.slice(0, heldCount(slots, inUse)).map(({ item }) => item.id);
    return () => {
      held.current = [];
    };
  });

  const misplaced = slots.flatMap(({ item, section }) => {
    const now = latest(item.id);
    return now && sectionOf(now.state) < section && now.revision === item.revision ? [now] : [];
  });
  const waiting = [...arrangement.unseen, ...misplaced].filter(({ state }) => SECTIONS[sectionOf(state)]?.isQueue);

  function showWaiting() {
    catchUp();
    scrollTo(0, 0);
  }

  return (
    <>
      <div role="status" className="arrivals">
        {waiting.length > 0 && (
          <button type="button" className="primary" onClick={showWaiting}>
            ↑ {waiting.length} more {waiting.length === 1 ? 'needs' : 'need'} you
          </button>
        )}
      </div>
      {SECTIONS.map(({ title, titleWithTools, states, empty, isQueue }, index) => {
        const items = slots.filter(({ section }) => section === index).map(({ item }) => item);
        const more = inbox.more[index];
        if (items.length === 0 && !empty) return null;
        const total = more && counts && !filtered ? states.reduce((sum, state) => sum + counts[state], 0) : undefined;
        const count = total?.toLocaleString() ?? `${items.length}${more ? '+' : ''}`;
        const hasTools = items.some(({ kind }) => kind === 'tool_call');
        return (
          <Section
            key={title}
            title={(hasTools && titleWithTools) || title}
            count={items.length > 0 ? count : undefined}
            aside={states === WAITING_STATES && <RejectAllButton items={items} />}
          >
            {items.map((item) => (
              <Card key={item.id} item={item} arrangement={arrangement} ladders={inbox.ladders} inList />
            ))}
            {items.length === 0 && (
              <Empty>
                {isQueue && !filtered && (
                  <strong className="all-clear">
                    <Icon name="check" /> All clear
                  </strong>
                )}
                <Sentence text={filtered ? 'Nothing here matches the filters.' : (empty ?? '')} />
              </Empty>
            )}
            <div className="more">
              {more && (
                <button type="button" className="plain" onClick={() => onMore(index)}>
                  Show more
                </button>
              )}
            </div>
          </Section>
        );
      })}
    </>
  );
}
