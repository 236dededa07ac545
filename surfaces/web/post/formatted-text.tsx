import { type ReactNode, useMemo } from 'react';
import type { Span, StyledText } from '../../../shared/model/part.ts';
import { revealRuns } from '../../../shared/text/invisible.ts';
import { isWebAddress, Line, markRuns } from '../parts/text.tsx';

const TAGS = {
  bold: 'b',
  italic: 'i',
  strike: 's',
  code: 'code',
  pre: 'code',
  quote: 'span',
  heading: 'b',
  link: 'span',
  mention: 'span',
} as const;

/** Where a link leads. Readers see only its label, so this is drawn as our own remark. */
function Address({ url }: { url: string }) {
  return (
    <span className="address" dir="ltr">
      {isWebAddress(url) ? (
        <a href={url} target="_blank" rel="noreferrer">
          <Line text={url} />
        </a>
      ) : (
        <Line text={url} />
      )}
    </span>
  );
}

function Table({ rows, align }: NonNullable<Span['table']>) {
  const cellsOf = (row: StyledText[], Cell: 'th' | 'td') =>
    row.map((cell, column) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: a cell has no identity but its place
      <Cell key={column} className={align[column] ?? undefined}>
        {draw(cell)}
      </Cell>
    ));
  return (
    <table className="table">
      <tbody>
        {rows.map((row, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row has no identity but its place
          <tr key={place}>{cellsOf(row, place === 0 ? 'th' : 'td')}</tr>
        ))}
      </tbody>
    </table>
  );
}

function draw({ text, spans }: StyledText): ReactNode[] {
  // Revealed as a whole, since whether a character is hidden depends on neighbours that may lie in another span.
  const runs = revealRuns(text).reverse();
  const waiting = spans.toSorted((a, b) => a.start - b.start || b.end - a.end).reverse();
  let at = 0;

  function textUpTo(end: number): ReactNode[] {
    const start = at;
    const taken = [];
    for (let run = runs.at(-1); run && at < end; run = runs.at(-1)) {
      const piece = run.hidden ? run.text : run.text.slice(0, end - at);
      taken.push({ ...run, text: piece });
      at += piece.length;
      run.text = run.text.slice(piece.length);
      if (!run.text) runs.pop();
    }
    return markRuns(taken, start);
  }

  function styled({ style, start, end, url, table }: Span): ReactNode {
    const [Tag, key] = [TAGS[style], `span ${waiting.length}`];
    const content = contentUpTo(end);
    if (table) return <Table key={key} {...table} />;
    return (
      <Tag key={key} className={style}>
        {content}
        {url && url !== text.slice(start, end) && <Address url={url} />}
      </Tag>
    );
  }

  function contentUpTo(end: number): ReactNode[] {
    const nodes: ReactNode[] = [];
    for (let span = waiting.at(-1); span && span.start < end; span = waiting.at(-1)) {
      waiting.pop();
      nodes.push(...textUpTo(span.start), styled(span));
    }
    return [...nodes, ...textUpTo(end)];
  }

  return contentUpTo(text.length);
}

/** Text in its styles, with invisible characters spelt out and each link's address beside its label. */
export function FormattedText({ text, spans }: StyledText) {
  return useMemo(() => draw({ text, spans }), [text, spans]);
}
