import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { Item } from '../../../shared/model/item.ts';
import type { Platform } from '../../../shared/platforms/platform.ts';
import { call } from '../api.ts';
import { Problem } from '../parts/states.tsx';
import { Line } from '../parts/text.tsx';
import { PostPreview, partsOf } from '../post/post-preview.tsx';
import { asRequest, changedFields, type DraftFields } from './edited-draft.ts';

const TYPING_PAUSE_MS = 250;

interface Props {
  item: Item;
  platform: Platform;
  body: string;
  fields: DraftFields;
}

/** The edit as the server would render it, asked for whenever the typing pauses. */
export function LivePreview({ item, platform, body, fields }: Props) {
  const [asked, setAsked] = useState({ body, fields });
  useEffect(() => {
    const timer = setTimeout(() => setAsked({ body, fields }), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [body, fields]);

  const input = { id: item.id, body: asked.body, ...changedFields(item, asked.fields) };
  const { data, error } = useQuery({
    queryKey: ['preview', item.revision, input],
    queryFn: () => call('preview', input),
    placeholderData: keepPreviousData,
    refetchInterval: false,
  });
  const { subject, cc, bcc } = asRequest(fields);
  // The draft as it stands fills the room until the first answer, so that the buttons below do not jump.
  const parts = data?.parts ?? partsOf(item);

  return (
    <figure className="live-preview">
      <figcaption>As readers will see it</figcaption>
      <Problem error={error} />
      {!error && (
        <PostPreview platform={platform} sender={item.botKey} post={{ ...item, subject, cc, bcc }} parts={parts} />
      )}
      {data?.warnings.map(({ message }) => (
        <p key={message} className="note warn">
          <Line text={message} />
        </p>
      ))}
    </figure>
  );
}
