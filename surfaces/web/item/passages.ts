import { diffWordsWithSpace } from 'diff';

const DIFF_MS = 300;

/** A replacement, and the unchanged text that follows it. */
interface Passage {
  removed: string;
  added: string;
  kept: string;
}

/** Changes with only a space between them are joined, so that a rewritten phrase reads as one. */
export function passagesOf(before: string, after: string): Passage[] {
  const changes = diffWordsWithSpace(before, after, { timeout: DIFF_MS });
  if (!changes) return [{ removed: before, added: after, kept: '' }];

  let passage: Passage = { removed: '', added: '', kept: '' };
  const passages = [passage];
  for (const [index, { value, added, removed }] of changes.entries()) {
    const joins = !added && !removed && value === ' ' && index > 0 && index < changes.length - 1;
    if (removed || joins) passage.removed += value;
    if (added || joins) passage.added += value;
    if (added || removed || joins) continue;
    passage.kept = value;
    passage = { removed: '', added: '', kept: '' };
    passages.push(passage);
  }
  return passages;
}
