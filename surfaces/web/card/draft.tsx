import { clip } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import { stringifyJson } from '../../../shared/text/exact-json.ts';
import { ExactText } from '../parts/text.tsx';

const BRIEF_LENGTH = 280;

/** Wherever a decision can be made the text is whole. Only a finished item's is cut, and only in a list. */
export function Draft({ item, brief }: { item: Item; brief: boolean }) {
  const isTool = item.kind === 'tool_call';
  const text = isTool ? stringifyJson(item.arguments, brief ? 0 : 2) : (item.text ?? '');
  return (
    <div className="draft">
      {item.subject && (
        <p className="subject">
          <span className="quiet">Subject</span>{' '}
          <bdi>
            <ExactText text={item.subject} />
          </bdi>
        </p>
      )}
      <blockquote className={isTool ? 'exact arguments' : 'exact'}>
        <ExactText text={brief ? clip(text, BRIEF_LENGTH) : text} />
      </blockquote>
    </div>
  );
}
