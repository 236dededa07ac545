// The one definition of what an approver could miss. Each exception spares a character only where its
// neighbours give it a job, so a run of such characters, which could carry a message, is always shown.

const scripts = (names: string) => `[${names.replace(/(\w+) ?/g, '\\p{sc=$1}')}]`;

const JOINING = scripts(
  'Arabic Syriac Nko Mongolian Devanagari Bengali Gurmukhi Gujarati Oriya Tamil Telugu Kannada Malayalam Sinhala Myanmar Khmer Tibetan',
);
const UNSPACED = scripts('Thai Lao Khmer Myanmar');
const WIDE = String.raw`(?:${scripts('Han Hiragana Katakana Hangul')}|[\u3001-\u303f\u30fc\uff01-\uff60])`;
const TAG = String.raw`[\u{e0020}-\u{e007f}]`;
const asTags = (code: string) => Array.from(code, (letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0)));
const FLAG_TAGS = ['gbeng', 'gbsct', 'gbwls'].map((code) => asTags(`${code}\x7f`).join('')).join('|');

/** U+2800 is the blank Braille cell and U+FFFC stands for an object that is not there. */
const SUSPECT = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\u2800\ufffc]`;

const DRAWN = `(?:(?!${SUSPECT})[^])`;

const SPARED = [
  String.raw`\r\n`,
  // Emoji: a presentation selector, a keycap, a joined sequence, the flags of England, Scotland and Wales.
  String.raw`(?<=\p{Emoji})(?<![#*0-9])[\ufe0e\ufe0f]`,
  String.raw`(?<=[#*0-9])\ufe0f\u20e3`,
  String.raw`(?<=\p{Extended_Pictographic}\ufe0f?\p{Emoji_Modifier}?)\u200d\p{Extended_Pictographic}`,
  String.raw`(?<=(?=\u{1f3f4}(?:${FLAG_TAGS}))\u{1f3f4}${TAG}{0,5})${TAG}`,
  // Spelling: joiners, word breaks in scripts that have no spaces, and letter variants.
  String.raw`(?<=${JOINING}[\u064b-\u065f]?)(?<=(?=[\p{L}\p{M}])${DRAWN})[\u200c\u200d]`,
  String.raw`(?<=(?=${UNSPACED})${DRAWN})\u200b${UNSPACED}`,
  String.raw`(?<=[\u1820-\u18aa])[\u180b-\u180f]`,
  String.raw`(?<=\p{sc=Han})[\ufe00-\ufe02\u{e0100}-\u{e010f}]`,
  // Format characters that draw a sign, such as the end of a verse.
  String.raw`[\u0600-\u0605\u06dd\u070f\u0890\u0891\u08e2\u{110bd}\u{110cd}]`,
  // Typography: one no-break or thin space, as in French and in numbers, and the full-width space of CJK text.
  String.raw`(?<=${DRAWN}\ufe0f?)[\u00a0\u2009\u202f]${DRAWN}`,
  String.raw`(?<=${WIDE}\u3000?)\u3000|\u3000{1,2}${WIDE}`,
];

const UNUSUAL = /[^\t\n -~]/;
const NOTHING = /^(?!)/g;
let compiled: RegExp | undefined;

/** Building the full pattern takes milliseconds, which a command that prints only ASCII need not spend. */
function hiddenIn(text: string): RegExp {
  if (!UNUSUAL.test(text)) return NOTHING;
  compiled ??= new RegExp(`(?=${UNUSUAL.source})(?=${SUSPECT})(?!${SPARED.join('|')})[^]`, 'gu');
  return compiled;
}

export interface Run {
  text: string;
  /** Set when the run is one character that could be missed: its label, such as `U+202E`. */
  hidden?: string;
}

/** Runs that concatenate to the text. */
export function revealRuns(text: string): Run[] {
  const runs: Run[] = [];
  let start = 0;
  for (const { 0: character, index } of text.matchAll(hiddenIn(text))) {
    if (index > start) runs.push({ text: text.slice(start, index) });
    runs.push({ text: character, hidden: labelOf(character) });
    start = index + character.length;
  }
  if (start < text.length) runs.push({ text: text.slice(start) });
  return runs;
}

/** The text with each such character spelt out, as `<U+202E>`. LF and TAB are the only controls left. */
export function reveal(text: string): string {
  return text.replace(hiddenIn(text), spellCharacter).replaceAll('\r\n', '\n');
}

/** As `reveal`, for a table cell or a heading, where a line break could pass for the next row. */
export function revealLine(text: string): string {
  return reveal(text).replaceAll('\n', '↵').replaceAll('\t', '⇥');
}

export function spellCharacter(character: string): string {
  return `<${labelOf(character)}>`;
}

function labelOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
}
