import type { CSSProperties } from 'react';
import type { Item } from '../../../shared/model/item.ts';
import type { PartPreview, Span } from '../../../shared/model/part.ts';
import { FACTS } from '../../../shared/platforms/facts.ts';
import type { Platform } from '../../../shared/platforms/platform.ts';
import { markStrikes, withOnlyStrikes } from '../../../shared/text/styled-text.ts';
import { Line } from '../parts/text.tsx';
import { type Addressing, Envelope } from './envelope.tsx';
import { Files } from './files.tsx';
import { FormattedText } from './formatted-text.tsx';

const NO_SPANS: Span[] = [];

/** An item has no preview when it is one plain message. */
export function partsOf({ preview, text = '' }: Item): PartPreview[] {
  return preview ?? [{ text, spans: NO_SPANS, files: [] }];
}

/** The words of the first message that has any, as readers will see them. */
export const firstWords = (item: Item) =>
  withOnlyStrikes(partsOf(item).find(({ text }) => text) ?? { text: '', spans: NO_SPANS });

export const firstText = (item: Item) => markStrikes(firstWords(item));

interface Props {
  platform: Platform;
  sender: string;
  post: Addressing;
  parts: PartPreview[];
}

/** The messages of a post, as its platform lays them out. */
export function PostPreview({ platform, sender, post, parts }: Props) {
  const { layout, colour } = FACTS[platform].look;
  const isLetter = layout === 'letter';
  return (
    <div className={`preview ${layout}`} style={{ '--platform': colour } as CSSProperties}>
      {parts.map(({ text, spans, files }, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a part has no identity but its place
        <div key={place} className="message">
          {!isLetter && (
            <p className="sender">
              <span className="avatar" aria-hidden="true">
                {[...sender][0]}
              </span>
              <Line text={sender} />
              {parts.length > 1 && <span className="part-number">{`Message ${place + 1} of ${parts.length}`}</span>}
            </p>
          )}
          {place === 0 && <Envelope post={post} isLetter={isLetter} />}
          {layout === 'bubble' && <Files files={files} />}
          {text && (
            <blockquote className="exact">
              <FormattedText text={text} spans={spans} />
            </blockquote>
          )}
          {layout !== 'bubble' && <Files files={files} />}
        </div>
      ))}
    </div>
  );
}
