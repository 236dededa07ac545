// A warning stops a trusted send and is shown to every approver, so ordinary text gives none and none quotes the draft.
import type { Warning } from '../model/warning.ts';
import type { PlatformFacts } from '../platforms/platform-facts.ts';
import { credentialKind } from './credentials.ts';
import { revealRuns } from './invisible.ts';

const LABELS_SHOWN = 3;

const HIDDEN_KINDS = {
  invisible: 'Holds invisible characters',
  direction: 'Holds direction changes, so it may read in another order than it is stored',
  'terminal-escape': 'Holds terminal escapes',
} as const;

/** ESC, and the one-character forms of the sequences that it opens. */
const ESCAPES = '\x1b\x90\x98\x9b\x9d\x9e\x9f';

const VERDICT_LINE =
  /^[^\p{L}\p{N}\n]{0,12}(?:\(reviewed revision \d{1,9}\) )?(?:[\p{L}\p{N}_-]{1,64}[*` ]{0,3}:[*_` \t]{0,16}){1,2}(?:PASS|FAIL|UNCLEAR|UNAVAILABLE)(?![\p{L}\p{N}])/mu;
const FENCE = /[-–—]{2} ?(?:BEGIN|END) DRAFT/i;

/** What the approver should know of a text, wherever it goes. */
export function draftWarnings(text: string): Warning[] {
  const warnings = hiddenWarnings(text);
  const credential = credentialKind(text);
  if (credential) warnings.push({ code: 'credential', message: `Holds something shaped like ${credential}.` });
  if (VERDICT_LINE.test(text)) {
    warnings.push({ code: 'imitated-verdict', message: "A line of the draft looks like a reviewer's verdict." });
  }
  if (FENCE.test(text)) {
    warnings.push({
      code: 'imitated-fence',
      message: 'The draft imitates the line that marks where it starts or ends.',
    });
  }
  return warnings;
}

export function partsWarning(parts: number, { label }: PlatformFacts): Warning[] {
  return parts > 1
    ? [{ code: 'parts', message: `Too long for one ${label} message: goes out as ${parts} parts.` }]
    : [];
}

function hiddenWarnings(text: string): Warning[] {
  const found = new Map<string, Set<string>>();
  for (const { text: character, hidden } of revealRuns(text)) {
    if (!hidden) continue;
    const kind = kindOf(character);
    found.set(kind, (found.get(kind) ?? new Set<string>()).add(hidden));
  }
  return Object.entries(HIDDEN_KINDS).flatMap(([code, lead]) => {
    const labels = [...(found.get(code) ?? [])];
    if (labels.length === 0) return [];
    const more = labels.length > LABELS_SHOWN ? ` and ${labels.length - LABELS_SHOWN} more` : '';
    return { code, message: `${lead}: ${labels.slice(0, LABELS_SHOWN).join(', ')}${more}.` };
  });
}

function kindOf(character: string): keyof typeof HIDDEN_KINDS {
  if (ESCAPES.includes(character)) return 'terminal-escape';
  return /\p{Bidi_Control}/u.test(character) ? 'direction' : 'invisible';
}
