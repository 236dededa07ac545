// Whatever an agent, a platform or another person wrote is shown through one of these.
import { useMemo } from 'react';
import { revealLine, revealRuns } from '../../../shared/text/invisible.ts';

/** One line, which cannot reorder or break the words around it. */
export function Line({ text }: { text: string }) {
  return <bdi>{revealLine(text)}</bdi>;
}

/** Every character, with those that could be missed spelt out. A row of them makes one mark. */
export function ExactText({ text }: { text: string }) {
  return useMemo(() => {
    const pieces: (string | string[])[] = [];
    for (const run of revealRuns(text)) {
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
        <mark key={place} dir="ltr" title="Invisible in the post">
          {piece.join(' ')}
        </mark>
      ),
    );
  }, [text]);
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

/** A platform's link to a post. Anything but a web address is not offered. */
export function PostLink({ url }: { url: string | undefined }) {
  if (!url || !/^https?:\/\//.test(url)) return null;
  return (
    <a href={url} target="_blank" rel="noreferrer">
      View the post
    </a>
  );
}
