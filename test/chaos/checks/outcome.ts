import { textOf, withoutMarks } from '../texts.ts';

/** An acknowledged draft is there, once, and "sent" is true of all of it. */
export function checkOutcome(draft, report) {
  const { item, items, parts, actions } = draft;
  if (draft.missedItsTime) return;
  if (!item) return report('lost', draft, 'was acknowledged and is not in the outbox');
  if (items.length > 1 && !draft.refusedGroup) report('duplicate', draft, `became ${items.length} items`);

  const arrived = parts
    .map(([first]) => first.text)
    .join(' ')
    .trim();
  if (item.state === 'sent' && arrived !== withoutMarks(item.text))
    report('lost', draft, 'is "sent" and did not arrive whole');
  if (parts.length > 0 && !textOf(draft.number, parts[0][0].wording, draft.words).startsWith(arrived)) {
    report('lost', draft, 'arrived with a part missing');
  }
  const givenUp = actions.some(({ action, result }) => action === 'abandon' && result !== 'refused');
  if (item.state === 'expired' || (item.state === 'abandoned' && !givenUp)) {
    report('lost', draft, `is ${item.state} for no reason`);
  }
}
