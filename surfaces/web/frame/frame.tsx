import { useMutation } from '@tanstack/react-query';
import { messageOf } from '../../../shared/errors.ts';
import { AuditPage } from '../audit/audit-page.tsx';
import { FleetPage } from '../fleet/fleet-page.tsx';
import { PauseBanner } from '../fleet/pauses.tsx';
import icon from '../icon.svg';
import { InboxPage } from '../inbox/inbox-page.tsx';
import { ItemPage } from '../item/item-page.tsx';
import { useToast } from '../parts/toast.tsx';
import { PeoplePage } from '../people/people-page.tsx';
import { usePolledStatus } from '../queries.ts';
import { RulesPage } from '../rules/rules-page.tsx';
import { WeekPage } from '../week/week-page.tsx';
import { WritePage } from '../write/write-page.tsx';
import { Link, type Place, usePlace } from './navigation.tsx';
import { canNotify, NotificationSwitch } from './notifications.tsx';
import { useSession } from './session.ts';
import { Shortcuts } from './shortcuts.tsx';
import { useEvents } from './use-events.ts';

const TABS = [
  { page: 'inbox', href: '/', label: 'Outbox' },
  { page: 'week', href: '/week', label: 'Week' },
  { page: 'rules', href: '/rules', label: 'Gates & trust' },
  { page: 'audit', href: '/audit', label: 'Audit' },
  { page: 'fleet', href: '/fleet', label: 'Fleet' },
  { page: 'people', href: '/people', label: 'People' },
];

function Page({ place, search }: { place: Place; search: URLSearchParams }) {
  switch (place.page) {
    case 'inbox':
      return <InboxPage team={place.team} personality={place.personality} params={search} />;
    case 'week':
      return <WeekPage params={search} />;
    case 'write':
      return <WritePage params={search} />;
    case 'item':
      return <ItemPage key={place.id} id={place.id} />;
    case 'audit':
      return <AuditPage params={search} />;
    case 'fleet':
      return <FleetPage />;
    case 'people':
      return <PeoplePage />;
    case 'rules':
      return <RulesPage />;
  }
}

export function Frame({ onSignOut }: { onSignOut(): Promise<void> }) {
  const { place, search } = usePlace();
  const { principal, isAdmin } = useSession();
  const status = usePolledStatus();
  const live = useEvents() && !status.isError;
  const toast = useToast();
  const signOut = useMutation({ mutationFn: onSignOut, onError: (error) => toast(messageOf(error)) });

  const counts = status.data?.counts;
  const needed = counts ? counts.awaiting_approval + counts.failed + counts.unconfirmed : 0;
  const tab = TABS.find(({ page }) => page === place.page);
  const name =
    tab?.page === 'inbox' ? 'Outbox' : `${tab?.label ?? (place.page === 'write' ? 'Write' : 'Item')} · Outbox`;

  return (
    <div className="frame">
      <title>{needed > 0 ? `(${needed}) ${name}` : name}</title>
      <header className="top">
        <span className="brand">
          <img src={icon} alt="" width="24" height="24" />
          ethos
        </span>
        <nav aria-label="Pages">
          {TABS.filter(({ page }) => isAdmin || page !== 'people').map(({ page, href, label }) => (
            <Link key={page} href={href} aria-current={page === place.page ? 'page' : undefined}>
              {label}
            </Link>
          ))}
        </nav>
        <div className="account">
          <span className="presence">
            <span role="status" className={live ? 'dot good' : 'dot warn'}>
              {live ? 'Live' : 'Reconnecting…'}
            </span>
            <span className="who" title={principal.role}>
              {principal.name}
            </span>
          </span>
          {canNotify() && <NotificationSwitch />}
          <Shortcuts />
          <button type="button" className="plain" onClick={() => signOut.mutate()}>
            Sign out
          </button>
        </div>
      </header>
      <main tabIndex={-1}>
        <Page place={place} search={search} />
      </main>
      <PauseBanner pauses={status.data?.pauses ?? []} />
    </div>
  );
}
