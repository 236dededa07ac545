import { plural } from '../../shared/describe.ts';
import type { Item } from '../../shared/model/item.ts';
import { revealLine } from '../../shared/text/invisible.ts';
import { itemTable } from './item-view.ts';

export const warningLines = (warnings: string[] = []) => warnings.map((warning) => `Warning: ${revealLine(warning)}`);

/** What was done to a person, a key or a gate, and what followed from it. */
export function accessChangeText(done: string, { voided = [], warnings }: { voided?: Item[]; warnings?: string[] }) {
  const lost = voided.length > 0 ? [`${plural(voided.length, 'item')} lost a vote:`, itemTable(voided)] : [];
  return [revealLine(done), ...lost, ...warningLines(warnings)].join('\n');
}
