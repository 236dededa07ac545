import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { readUpTo } from '../../../shared/api/pages.ts';
import { clip } from '../../../shared/describe.ts';
import { DAY } from '../../../shared/limits.ts';
import type { Item } from '../../../shared/model/item.ts';
import { WAITING_STATES } from '../../../shared/model/life-cycle.ts';
import { formatClock, formatDay } from '../../../shared/time/format.ts';
import { instantsOf, offsetText, startOfDay, type WallClock, wallClockAt } from '../../../shared/time/zone.ts';
import { call } from '../api.ts';
import { statusOf } from '../card/item-status.ts';
import { itemPath, Link, useRestoredScroll, useVisitState } from '../frame/navigation.tsx';
import { readList } from '../inbox/read-inbox.ts';
import { Destination } from '../parts/destination.tsx';
import { Icon } from '../parts/icon.tsx';
import { Loaded } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { useNow, ZONE } from '../parts/time.tsx';
import { firstText } from '../post/post-preview.tsx';
import { LIVE } from '../queries.ts';

const FIRST_SIZES = Array<number>(7).fill(12);
const MORE = 50;
const FIRST_WORDS = 140;

const isoDay = (day: WallClock) => new Date(day).toISOString().slice(0, 10);

/** Each day is read between its own midnights, which daylight saving can put 23 or 25 hours apart. */
async function readWeek(first: WallClock, sizes: number[]) {
  const midnight = (nth: number) => startOfDay(first + nth * DAY, ZONE);
  // No index orders the undecided by their time, so one scan finds the days that have any.
  const undecided = { state: WAITING_STATES.join(), order: 'oldest' } as const;
  const read = (place: object) =>
    call('list', { ...undecided, sendSince: midnight(0), sendUntil: midnight(7), ...place });
  const { entries: times } = await readUpTo(Infinity, read, ({ items }) => items.map(({ sendAt = 0 }) => sendAt));
  return Promise.all(
    sizes.map(async (size, nth) => {
      const [since, until] = [midnight(nth), midnight(nth + 1)];
      const lists = await Promise.all([
        readList({ scheduled: true, order: 'oldest', since, until }, size),
        ...(times.some((at) => since <= at && at < until)
          ? [readList({ ...undecided, sendSince: since, sendUntil: until }, size)]
          : []),
      ]);
      const items = lists.flatMap((list) => list.items).sort((a, b) => (a.sendAt ?? 0) - (b.sendAt ?? 0));
      return { day: first + nth * DAY, items, more: lists.some(({ more }) => more) };
    }),
  );
}

const draftAtStep = (item: Item) => `${item.groupId ?? item.id} ${item.sendAt} ${statusOf(item).label}`;

/** One draft's items that go at one time, and stand at one step. */
function Post({ items }: { items: Item[] }) {
  const lead = items[0] as Item;
  const { id, groupId, sendAt = 0, scheduled, subject, attachments } = lead;
  const wall = wallClockAt(sendAt, ZONE);
  const words = subject ?? (firstText(lead) || attachments?.[0]?.name) ?? id;
  return (
    <li className={scheduled ? undefined : 'undecided'}>
      <time dateTime={new Date(sendAt).toISOString()}>
        {formatClock(wall)}
        {instantsOf(wall, ZONE).length > 1 && <small> {offsetText(sendAt, ZONE)}</small>}
      </time>
      <div>
        {items.map((item) => (
          <p key={item.id} className="place">
            <Icon name={item.platform} />
            <span>
              <Destination of={item} />
            </span>
          </p>
        ))}
        <Link href={itemPath((items.length > 1 && groupId) || id)}>
          <Line text={clip(words.replace(/\s+/g, ' '), FIRST_WORDS)} />
        </Link>
      </div>
      {!scheduled && (
        <span className="chip warn">
          {lead.state === 'awaiting_approval' && !lead.hold ? 'Needs approval' : statusOf(lead).label}
        </span>
      )}
    </li>
  );
}

interface DaysProps {
  days: Awaited<ReturnType<typeof readWeek>>;
  today: WallClock;
  onMore(nth: number): void;
}

function Days({ days, today, onMore }: DaysProps) {
  useRestoredScroll();
  return (
    <div className="panel rows week">
      {days.map(({ day, items, more }, nth) => (
        <section key={day} aria-label={formatDay(day)}>
          <h2>
            {formatDay(day).replace(/ \d+$/, '')} {day === today && <span className="chip good">Today</span>}
          </h2>
          <div>
            {items.length === 0 && <p className="quiet">Nothing scheduled</p>}
            <ul>
              {[...Map.groupBy(items, draftAtStep)].map(([key, same]) => (
                <Post key={key} items={same} />
              ))}
            </ul>
            {more && (
              <button type="button" className="plain" onClick={() => onMore(nth)}>
                Show more
              </button>
            )}
          </div>
        </section>
      ))}
    </div>
  );
}

/** Seven days from `?from=`, or from today: a scheduled post is never in the past. */
export function WeekPage({ params }: { params: URLSearchParams }) {
  const today = Math.floor(wallClockAt(useNow(), ZONE) / DAY) * DAY;
  const asked = Date.parse(/^2\d{3}-\d\d-\d\d$/.exec(params.get('from') ?? '')?.[0] ?? '');
  const first = asked || today;
  const [sizes, setSizes] = useVisitState('sizes', FIRST_SIZES);
  const week = useQuery({
    queryKey: [LIVE, 'week', first, sizes],
    queryFn: () => readWeek(first, sizes),
    placeholderData: keepPreviousData,
  });
  const weekFrom = (days: number) => `/week?from=${isoDay(first + days * DAY)}`;
  const showMore = (nth: number) => setSizes(sizes.with(nth, (sizes[nth] ?? 0) + MORE));

  return (
    <>
      <div className="page-head">
        <h1>Week</h1>
        <div className="buttons">
          <Link className="button" href={weekFrom(-7)}>
            Earlier
          </Link>
          <Link className="button" href="/week">
            Today
          </Link>
          <Link className="button" href={weekFrom(7)}>
            Later
          </Link>
        </div>
      </div>
      <p className="lead">
        Posts that have a time, approved or still to decide, from {formatDay(first)}. Times are in {ZONE}.
      </p>
      <Loaded read={week}>{(days) => <Days {...{ days, today }} onMore={showMore} />}</Loaded>
    </>
  );
}
