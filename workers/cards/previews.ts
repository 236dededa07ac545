// What a card sets apart as the draft: one text, a preview for each way in which a group's is rendered, or an amendment.
import { diffWordsWithSpace } from 'diff';
import type { StyledText } from '../../shared/model/part.ts';
import type { Member } from './content.ts';
import { type Alters, joinPreviews, type ShownDraft, shownArguments, shownDraft, spellOut } from './shown-text.ts';
import type { Several } from './subject.ts';
import { numbersOf } from './wording.ts';

/** How many words are kept at each end of a long stretch that has not changed. */
const CONTEXT_WORDS = 6;
/** Texts that differ in more words than this are shown as one replacement. */
const MAX_EDITS = 400;

function changesOf(before: string, after: string): string {
  const changes = diffWordsWithSpace(before, after, { maxEditLength: MAX_EDITS });
  if (!changes) return `[-${before}-]{+${after}+}`;
  const marked = changes.map(({ value, added, removed }) => {
    if (added) return `{+${value}+}`;
    return removed ? `[-${value}-]` : shorten(value);
  });
  return marked.join('');
}

function shorten(unchanged: string): string {
  const pieces = unchanged.split(/(?<=\s)(?=\S)/);
  if (pieces.length <= 3 * CONTEXT_WORDS) return unchanged;
  return `${pieces.slice(0, CONTEXT_WORDS).join('')}… ${pieces.slice(-CONTEXT_WORDS).join('')}`;
}

function amendmentOf({ item, stored }: Member, format: Alters): ShownDraft {
  const { replaces = '', source } = stored;
  const plain = (text: string): StyledText => ({ text: spellOut(text, format), spans: [] });
  if (item.amends?.kind === 'deletion') {
    return { draft: joinPreviews([{ caption: 'To be deleted:', draft: plain(replaces) }]), isSpeltOut: false };
  }
  const { isSpeltOut, draft: corrected } = shownDraft(stored, format);
  const draft = joinPreviews([
    { caption: 'What changes, as [-removed-] and {+added+}:', draft: plain(changesOf(replaces, source.text)) },
    { caption: 'It will then read:', draft: corrected },
  ]);
  return { draft, isSpeltOut };
}

function previewOf(member: Member, format: Alters): ShownDraft {
  if (member.item.amends) return amendmentOf(member, format);
  return (member.item.kind === 'tool_call' ? shownArguments : shownDraft)(member.stored, format);
}

export function previewsOf(members: Several<Member>, format: Alters): ShownDraft {
  const alike = new Map<string, ShownDraft & { readers: Member[] }>();
  for (const member of members) {
    const { isSpeltOut, draft } = previewOf(member, format);
    const key = JSON.stringify(draft);
    alike.set(key, { draft, isSpeltOut, readers: [...(alike.get(key)?.readers ?? []), member] });
  }
  const previews = [...alike.values()];
  if (previews.length === 1 && previews[0]) return previews[0];
  const captioned = previews.map(({ draft, readers }) => ({
    draft,
    caption: `Preview for ${numbersOf(members, readers)}:`,
  }));
  return { draft: joinPreviews(captioned), isSpeltOut: previews.some(({ isSpeltOut }) => isSpeltOut) };
}
