// Whatever an agent, a platform or another person wrote is shown through one of these.

import { type ReactNode, useMemo } from 'react';
import type { Item } from '../../../shared/model/item.ts';
import { type Run, revealLine, revealRuns } from '../../../shared/text/invisible.ts';

/** One line, which cannot reorder or break the words around it. */
export function Line({ text }: { text: string }) {
  return <bdi>{revealLine(text)}</bdi>;
}

export type Fact = string | false | undefined;

/** Small print, with a dot between two facts. `children` are further ones. */
export function Facts({ of, children }: { of: Fact[]; children?: ReactNode }) {
  return (
    <span className="facts">
      {[...new Set(of)].map((fact) => fact && <Line key={fact} text={fact} />)}
      {children}
    </span>
  );
}

/** Draws runs, with a row of hidden characters as one mark. `offset` is where they start, and keeps keys apart. */
export function markRuns(runs: Run[], offset = 0): ReactNode[] {
  const pieces: (string | string[])[] = [];
  for (const run of runs) {
    const last = pieces.at(-1);
    if (!run.hidden) pieces.push(run.text);
    else if (Array.isArray(last)) last.push(run.hidden);
    else pieces.push([run.hidden]);
  }
  return pieces.map((piece, place) =>
    typeof piece === 'string' ? (
      piece
    ) : (
      // biome-ignore lint/suspicious/noArrayIndexKey: a run has no identity but its place
      <mark key={offset + place} dir="ltr" title="Invisible in the post">
        {piece.join(' ')}
      </mark>
    ),
  );
}

/** Every character, with those that could be missed spelt out. */
export function ExactText({ text }: { text: string }) {
  return useMemo(() => markRuns(revealRuns(text)), [text]);
}

/** Our own sentences put commands in backticks. */
export function Sentence({ text }: { text: string }) {
  return (
    revealLine(text)
      .split('`')
      // biome-ignore lint/suspicious/noArrayIndexKey: a piece has no identity but its place
      .map((piece, place) => (place % 2 === 1 ? <code key={place}>{piece}</code> : piece))
  );
}

export const isWebAddress = (url: string) => /^https?:\/\//.test(url);

/** Where the item's post is, unless it has been unsent. */
export function postUrl(item: Item | undefined): string | undefined {
  return item?.amended?.kind === 'deletion' && !item.amended.partly ? undefined : item?.receipt?.url;
}

/** A platform's link to a post. Anything but a web address is not offered. */
export function PostLink({ url }: { url: string | undefined }) {
  if (!url || !isWebAddress(url)) return null;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      View the post
    </a>
  );
}
