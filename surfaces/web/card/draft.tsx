import { memo, useState } from 'react';
import { clip, plural } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import type { Platform } from '../../../shared/platforms/platform.ts';
import { stringifyJson } from '../../../shared/text/exact-json.ts';
import { Diff } from '../diff/diff.tsx';
import { Line } from '../parts/text.tsx';
import { FormattedText } from '../post/formatted-text.tsx';
import { firstWords, PostPreview, partsOf } from '../post/post-preview.tsx';
import { CallArguments } from './call-arguments.tsx';

const BRIEF_LENGTH = 280;

/** The first words of a finished item, in a list. */
function Summary({ item }: { item: Item }) {
  const { kind, subject, attachments } = item;
  const { text, spans } = kind === 'tool_call' ? { text: stringifyJson(item.arguments), spans: [] } : firstWords(item);
  return (
    <>
      {subject && (
        <p className="subject">
          <Line text={subject} />
        </p>
      )}
      <blockquote className={kind === 'tool_call' ? 'exact source' : 'exact'}>
        <FormattedText text={clip(text, BRIEF_LENGTH)} spans={spans} />
      </blockquote>
      {attachments && <p className="facts">With {plural(attachments.length, 'file')}</p>}
    </>
  );
}

function Post({ item, platform }: { item: Item; platform: Platform }) {
  const [showsSource, setShowsSource] = useState(false);
  const { text = '', attachments = [] } = item;
  const isFormatted = item.format === 'markdown';
  const isSource = isFormatted && showsSource;
  const source = { text, spans: [{ style: 'pre', start: 0, end: text.length } as const], files: attachments };
  return (
    <>
      {isFormatted && (
        <div className="view-switch spread">
          <p className="quiet">{isSource ? 'The Markdown that it is made from' : 'As readers will see it'}</p>
          <button type="button" className="plain" aria-pressed={isSource} onClick={() => setShowsSource(!isSource)}>
            Source
          </button>
        </div>
      )}
      <PostPreview platform={platform} sender={item.botKey} post={item} parts={isSource ? [source] : partsOf(item)} />
    </>
  );
}

/** Wherever a decision can be made the text is whole. Only a finished item's is cut, and only in a list. */
export const Draft = memo(({ item, brief }: { item: Item; brief: boolean }) => {
  const { platform, amends, text = '' } = item;
  if (amends && platform !== 'tool') {
    return (
      <div className="draft stack">
        <blockquote className="amendment">
          <Diff from={amends.text ?? ''} to={text} brief={brief} />
        </blockquote>
        {!brief && amends.kind === 'correction' && <Post item={item} platform={platform} />}
      </div>
    );
  }
  return (
    <div className="draft">
      {brief && <Summary item={item} />}
      {!brief && platform !== 'tool' && <Post item={item} platform={platform} />}
      {!brief && platform === 'tool' && <CallArguments args={item.arguments} />}
    </div>
  );
});
