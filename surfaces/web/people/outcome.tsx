import { destinationOf, plural } from '../../../shared/describe.ts';
import type { Item } from '../../../shared/model/item.ts';
import { itemPath, Link } from '../frame/navigation.tsx';
import { Line, Sentence } from '../parts/text.tsx';

/** What was done to a person or a key, and what followed from it. */
export interface Outcome {
  done: string;
  voided: Item[];
  warnings?: string[] | undefined;
}

export function OutcomeNote({ done, voided, warnings = [] }: Outcome) {
  return (
    <div className={voided.length + warnings.length > 0 ? 'note warn stack' : 'note stack'}>
      <p>
        <Line text={voided.length > 0 ? `${done} ${plural(voided.length, 'item')} lost a vote:` : done} />
      </p>
      {voided.map((item) => (
        <Link key={item.id} href={itemPath(item.id)}>
          <Line text={`${item.personalityId} → ${destinationOf(item)} (${item.id})`} />
        </Link>
      ))}
      {warnings.map((warning) => (
        <p key={warning}>
          <Sentence text={warning} />
        </p>
      ))}
    </div>
  );
}
