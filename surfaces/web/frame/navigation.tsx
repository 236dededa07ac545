import { type ComponentProps, type MouseEvent, useLayoutEffect, useReducer, useSyncExternalStore } from 'react';

const PLAIN_PAGES = ['week', 'write', 'audit', 'fleet', 'rules', 'people'] as const;

export type Place =
  | { page: 'inbox'; team?: string | undefined; personality?: string | undefined }
  | { page: 'item'; id: string }
  | { page: (typeof PLAIN_PAGES)[number] };

export const itemPath = (id: string) => `/items/${encodeURIComponent(id)}`;

export function inboxPath(personality: string | undefined, team?: string): string {
  if (!personality) return '/';
  return `${team ? `/t/${encodeURIComponent(team)}` : ''}/p/${encodeURIComponent(personality)}/outbox`;
}

function placeOf(path: string): Place {
  const [first, second, , fourth] = path.split('/').slice(1).map(decodeURIComponent);
  const page = PLAIN_PAGES.find((name) => name === first);
  if (page) return { page };
  if (first === 'items' && second) return { page: 'item', id: second };
  if (first === 't') return { page: 'inbox', team: second, personality: fourth };
  return { page: 'inbox', personality: first === 'p' ? second : undefined };
}

function subscribe(onChange: () => void) {
  addEventListener('popstate', onChange);
  return () => removeEventListener('popstate', onChange);
}

export function usePlace(): { place: Place; search: URLSearchParams } {
  const { pathname, searchParams } = new URL(useSyncExternalStore(subscribe, () => location.href));
  return { place: placeOf(pathname), search: searchParams };
}

export function navigate(to: string): void {
  remember({ scrollY });
  history.pushState({ visit: Math.random() }, '', to);
  dispatchEvent(new PopStateEvent('popstate'));
}

const remember = (fields: object) => history.replaceState({ ...history.state, ...fields }, '');

/** Differs for each entry of the browser's history. */
export const visitId = (): unknown => history.state?.visit;

/** State that belongs to this entry of the browser's history, so that Back brings it back. */
export function useVisitState<Value>(name: string, initial: Value): [Value, (value: Value) => void] {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  return [
    history.state?.[name] ?? initial,
    (value) => {
      remember({ [name]: value });
      redraw();
    },
  ];
}

/** For a list that loads late. The browser restores the scroll position only once, while the page is still empty. */
export function useRestoredScroll(): void {
  useLayoutEffect(() => {
    const top = history.state?.scrollY;
    if (top) scrollTo(0, top);
  }, []);
}

/** Also tells a screen reader that the page has changed. */
export function openPage(to: string): void {
  navigate(to);
  document.querySelector('main')?.focus();
  scrollTo(0, 0);
}

export function Link({ href, ...rest }: ComponentProps<'a'> & { href: string }) {
  function follow(event: MouseEvent) {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    openPage(href);
  }
  return <a href={href} onClick={follow} {...rest} />;
}
