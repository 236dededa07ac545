// Browser notifications of new drafts. They can appear on a locked screen, so they never hold a draft's text.
import { useQuery } from '@tanstack/react-query';
import { useEffect, useRef, useState } from 'react';
import { destinationsLabel, plural } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import { revealLine } from '../../../shared/text/invisible.ts';
import { call } from '../api.ts';
import { Icon } from '../parts/icon.tsx';
import { useToast } from '../parts/toast.tsx';
import { LIVE } from '../queries.ts';
import { itemPath, openPage } from './navigation.tsx';

const PREFERENCE = 'notify';
/** A hidden tab gets no events, so it polls. */
const POLL_MS = 10_000;

function notify(items: Item[]): void {
  const [first] = items;
  if (!first) return;
  // A draft for several destinations counts once, as it is one card.
  const entryId = ({ id, groupId }: Item) => groupId ?? id;
  const count = new Set(items.map(entryId)).size;
  const destinations = destinationsLabel(items.filter((item) => entryId(item) === entryId(first)));
  const what = first.kind === 'tool_call' ? 'A tool call' : 'A draft';
  const title = count > 1 ? `${plural(count, 'item')} need` : `${what} needs`;
  const notification = new Notification(`${title} your approval`, {
    body: revealLine(`${first.personalityId} → ${destinations}`) + (count > 1 ? ', and more' : ''),
    // Several tabs then make one notification.
    tag: first.id,
  });
  notification.onclick = () => {
    focus();
    openPage(count > 1 ? '/' : itemPath(entryId(first)));
  };
}

function Notifier() {
  const { data } = useQuery({
    queryKey: [LIVE, 'arrivals'],
    queryFn: () => call('list', { state: 'awaiting_approval' }),
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
  });
  const last = useRef<Item[]>(undefined);
  useEffect(() => {
    const before = last.current;
    last.current = data?.items;
    if (!data || !before || document.hasFocus()) return;
    // An old item also enters the first page when one above it is decided.
    const since = Math.max(0, ...before.map(({ updatedAt }) => updatedAt));
    notify(data.items.filter(({ id, updatedAt }) => updatedAt >= since && !before.some((one) => one.id === id)));
  }, [data]);
  return null;
}

/** A phone's browser shows notifications only through a service worker, which the pane does not have. */
export const canNotify = () => 'Notification' in window && !matchMedia('(pointer: coarse)').matches;

export function NotificationSwitch() {
  const toast = useToast();
  const [isOn, setOn] = useState(() => Notification.permission === 'granted' && PREFERENCE in localStorage);

  async function toggle() {
    if (isOn) {
      localStorage.removeItem(PREFERENCE);
      toast('Notifications are off.');
    } else if ((await Notification.requestPermission()) === 'granted') {
      localStorage.setItem(PREFERENCE, 'on');
      toast('You will be notified of new drafts while this tab is open in the background.');
    } else return toast("The browser blocks notifications. Allow them in this site's settings.");
    setOn(!isOn);
  }

  const label = 'Notify me of new drafts';
  return (
    <>
      <button
        type="button"
        className="plain bell"
        aria-label={label}
        title={label}
        aria-pressed={isOn}
        onClick={toggle}
      >
        <Icon name="bell" />
      </button>
      {isOn && <Notifier />}
    </>
  );
}
