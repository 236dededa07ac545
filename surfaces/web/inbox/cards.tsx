import { type RefObject, useEffect } from 'react';
import { WAITING_STATES } from '../../../shared/model/life-cycle.ts';
import { SelectionBar } from '../bulk/selection-bar.tsx';
import { Card } from '../card/card.tsx';
import { Link, useRestoredScroll } from '../frame/navigation.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import { Empty } from '../parts/states.tsx';
import { Sentence } from '../parts/text.tsx';
import { useStatus } from '../queries.ts';
import { heldCount, swapsText } from './arrange.ts';
import type { Inbox } from './read-inbox.ts';
import { RejectAllButton } from './reject-all.tsx';
import { SECTIONS, sectionOf } from './sections.ts';
import { useArrangement } from './use-arrangement.ts';
import { useCardFocus } from './use-card-focus.ts';
import { useSelection } from './use-selection.ts';

interface Props {
  inbox: Inbox;
  filtered: boolean;
  /** Told which items cannot leave the screen, so that the next read follows them. */
  held: RefObject<string[]>;
  onMore(section: number): void;
}

export function Cards({ inbox, filtered, held, onMore }: Props) {
  const arrangement = useArrangement(inbox.entries);
  const selection = useSelection();
  const { slots, inUse, latest, catchUp } = arrangement;
  const counts = useStatus().data?.counts;
  useCardFocus(arrangement);
  useRestoredScroll();

  useEffect(() => {
    held.current = slots.slice(0, heldCount(slots, inUse)).map(({ entry }) => entry.lead.id);
    return () => {
      held.current = [];
    };
  });

  const misplaced = slots.flatMap(({ entry, section }) => {
    const now = latest(entry.id);
    return now && sectionOf(now.lead) < section && !swapsText(entry, now) ? [now] : [];
  });
  const waiting = [...arrangement.unseen, ...misplaced].filter(({ lead }) => SECTIONS[sectionOf(lead)]?.needsPerson);
  const undecided = slots.map(({ entry }) => entry.lead).filter(({ state }) => WAITING_STATES.includes(state));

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
      {filtered && slots.length === 0 && <Empty>Nothing matches the search.</Empty>}
      {SECTIONS.map(({ title, titleWithTools, states, scheduled, empty, needsPerson }, index) => {
        const entries = slots.filter(({ section }) => section === index).map(({ entry }) => entry);
        const more = inbox.more[index];
        if (entries.length === 0 && !more && (filtered || !empty)) return null;
        // The fleet's counts do not tell scheduled items from other approved ones.
        const isCounted = more && counts && !filtered && scheduled === undefined;
        const total = isCounted ? states.reduce((sum, state) => sum + counts[state], 0) : undefined;
        const count = total?.toLocaleString() ?? `${entries.length}${more ? '+' : ''}`;
        const hasTools = entries.some(({ lead }) => lead.kind === 'tool_call');
        return (
          <Section
            key={title}
            title={(hasTools && titleWithTools) || title}
            count={entries.length > 0 ? count : undefined}
            aside={
              (states.includes('awaiting_approval') && <RejectAllButton items={undecided} />) ||
              (scheduled && <Link href="/week">See the week</Link>)
            }
          >
            {entries.map((entry) => (
              <Card key={entry.id} {...{ entry, arrangement, selection }} ladders={inbox.ladders} inList />
            ))}
            {entries.length === 0 && !more && (
              <Empty>
                {needsPerson && (
                  <strong className="all-clear">
                    <Icon name="check" /> All clear
                  </strong>
                )}
                <Sentence text={empty ?? ''} />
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
      <SelectionBar arrangement={arrangement} selection={selection} />
    </>
  );
}
