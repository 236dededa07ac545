import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { memo, type ReactNode } from 'react';
import type { Item } from '../../../shared/model/item.ts';
import type { PartPreview } from '../../../shared/model/part.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';
import type { Platform } from '../../../shared/platforms/platform.ts';
import { call } from '../api.ts';
import { Destination } from '../parts/destination.tsx';
import { Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { usePaused } from '../parts/use-paused.ts';
import type { Addressing } from '../post/envelope.tsx';
import { PostPreview, partsOf } from '../post/post-preview.tsx';
import { type changedFields, NO_HEADERS } from './edited-draft.ts';

interface RenderedProps {
  post: Pick<Item, 'botKey' | 'chatId' | 'destinationName' | 'title'> & { platform: Platform };
  /** Shown only where the platform has them. */
  headers: Pick<Addressing, 'subject' | 'cc' | 'bcc'>;
  parts: PartPreview[];
  warnings: Item['warnings'];
  isNamed: boolean;
}

/** One destination's preview in an editor. */
export function Rendered({ post, headers, parts, warnings, isNamed }: RenderedProps) {
  const { subject, cc, bcc } = FACTS[post.platform].hasHeaders ? headers : NO_HEADERS;
  return (
    <>
      {isNamed && (
        <p className="route">
          <Destination of={post} />
        </p>
      )}
      <PostPreview platform={post.platform} sender={post.botKey} post={{ ...post, subject, cc, bcc }} parts={parts} />
      {warnings?.map(({ message }) => (
        <p key={message} className="note warn">
          <Line text={message} />
        </p>
      ))}
    </>
  );
}

export function Previews({ children }: { children: ReactNode }) {
  return (
    <figure className="live-preview">
      <figcaption>As readers will see it</figcaption>
      {children}
    </figure>
  );
}

interface Edit {
  body: string | undefined;
  changes: ReturnType<typeof changedFields> | undefined;
}

function LivePreview({ item, platform, edit }: { item: Item; platform: Platform; edit: Edit }) {
  const { body, changes } = edit;
  const input = { id: item.id, body, ...changes, ...(!FACTS[platform].hasHeaders && NO_HEADERS) };
  const { data, error } = useQuery({
    queryKey: ['preview', item.revision, input],
    queryFn: () => call('preview', input),
    placeholderData: keepPreviousData,
    refetchInterval: false,
  });
  if (error) return <Problem error={error} />;
  // The draft as it stands fills the room until the first answer, so that the buttons below do not jump.
  const parts = data?.parts ?? partsOf(item);
  return (
    <Rendered
      post={{ ...item, platform }}
      warnings={data?.warnings}
      headers={{ ...item, ...changes }}
      parts={parts}
      isNamed={Boolean(item.groupId)}
    />
  );
}

/** A key that is typed redraws no preview: `edit` stays the same object until the typing pauses. */
const PausedPreview = memo(LivePreview);

/** The edit as the server would render it for each destination, asked for whenever the typing pauses. */
export function LivePreviews({ items, ...typed }: Edit & { items: Item[] }) {
  const [edit] = usePaused(typed);
  return (
    <Previews>
      {items.map(
        (item) =>
          item.platform !== 'tool' && <PausedPreview key={item.id} item={item} platform={item.platform} edit={edit} />,
      )}
    </Previews>
  );
}
