// What goes with a post besides its words: who gets it, under what subject, and in answer to what.
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { clip } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import { call } from '../api.ts';
import { itemPath, Link } from '../frame/navigation.tsx';
import { ExactText, Facts, Line } from '../parts/text.tsx';

export type Addressing = Pick<Item, 'chatId' | 'subject' | 'cc' | 'bcc' | 'replyAddress' | 'inReplyTo'>;

const ITEM_ID = /^obx_\w+$/;

/** One line, whether or not the parent's words have been read yet. */
function OurPost({ id }: { id: string }) {
  const { data } = useQuery({ queryKey: ['parent', id], queryFn: () => call('show', { id }), refetchInterval: false });
  const words = data && (data.item.subject ?? data.revision.parts?.[0]?.text ?? data.revision.text);
  return (
    <Link href={itemPath(id)} className="one-line">
      <Line text={words ? clip(words.replace(/\s+/g, ' '), 120) : id} />
    </Link>
  );
}

const addresses = (list: string[] | undefined) => (list?.length ? <Facts of={list} /> : undefined);

export function Envelope({ post, isLetter }: { post: Addressing; isLetter: boolean }) {
  const { chatId, subject, cc, bcc, replyAddress, inReplyTo } = post;
  const rows: [string, ReactNode][] = [
    ['To', isLetter && addresses([chatId])],
    ['Cc', addresses(cc)],
    ['Bcc', addresses(bcc)],
    ['Reply-To', replyAddress && <Line text={replyAddress} />],
    ['In reply to', inReplyTo && (ITEM_ID.test(inReplyTo) ? <OurPost id={inReplyTo} /> : <Line text={inReplyTo} />)],
    [
      'Subject',
      subject && (
        <bdi className="subject">
          <ExactText text={subject} />
        </bdi>
      ),
    ],
  ];
  const given = rows.filter(([, value]) => value);
  if (given.length === 0) return null;
  return (
    <dl className="envelope">
      {given.map(([label, value]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
