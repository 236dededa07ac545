// The two kinds of config.yaml are not YAML. They are `dotted.key: value` lines whose values are all strings, so that
// `@name`, `#general`, `C:\dir` and a 19-digit id mean what they say. People type YAML by habit all the same, so
// indented blocks and dash lists are read as the dotted keys that they stand for.

export interface Place {
  /** Relative to the state directory. */
  file: string;
  line?: number | undefined;
}

export interface KeyLine extends Place {
  line: number;
  /** The whole dotted key, as typed. Empty for a line that is no setting; its text is then the value. */
  key: string;
  /** What follows the colon, quotes and comment included. */
  value: string;
  /** The list items and wrapped lines below it. */
  below: string[];
}

interface Block {
  indent: number;
  entry: KeyLine;
  /** How many `- key: value` items it has had. */
  items: number;
  isItem?: boolean;
}

const SETTING = /^["']?(\w[\w.[\] \t\u00a0-]{0,200}?)["']?\s{0,80}[:=](.*)$/;
/** A destination's name may be in any script. Other keys stay ASCII, so a look-alike letter cannot form a new key. */
const namedSetting = (line: string) =>
  /^["']?([\p{L}\w][\p{L}\p{M}\p{N}_. \t\u00a0-]{0,200}?)["']?\s{0,80}[:=](.*)$/u.exec(line);
/** Blank lines, comments, YAML's document marks, and the fence that comes along when a snippet is pasted. */
const NOTHING = /^(#.*|---|\.\.\.|```\w*)?$/;
const DASH = /^-(\s+|$)/;
const FOLDED_TEXT = /^[>|][+-]?(\s+#.*)?$/;

export function readKeyLines(file: string, text: string): KeyLine[] {
  const entries: KeyLine[] = [];
  const open: Block[] = [];
  for (const [index, typed] of text.split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/).entries()) {
    const row = typed.replace(/[\u200b\u200e\u200f\u2060\ufeff\u00ad]/g, '');
    let content = row.trim();
    if (NOTHING.test(content)) continue;
    let indent = row.length - row.trimStart().length;
    const dash = DASH.exec(content)?.[0] ?? '';
    while (closes(open.at(-1), indent, dash !== '')) open.pop();

    const above = open.at(-1);
    content = content.slice(dash.length);
    const holdsName = /^["']?destinations\./i.test(content) || above?.entry.key.toLowerCase() === 'destinations';
    const setting = SETTING.exec(content) ?? (holdsName ? namedSetting(content) : null);
    if (above && continues(above.entry, content, setting, dash !== '')) {
      above.entry.below.push(content);
      continue;
    }
    const place = { file, line: index + 1 };
    if (!setting) {
      entries.push({ ...place, key: '', value: content, below: [] });
      continue;
    }
    if (dash && above) {
      const entry = { ...place, key: `${above.entry.key}.${above.items++}`, value: '', below: [] };
      open.push({ indent, entry, items: 0, isItem: true });
      indent += dash.length;
    }
    const parent = open.findLast((block) => isHeading(block.entry))?.entry.key;
    const own = (setting[1] ?? '').trim().replace(/\[(\d+)\]/g, '.$1');
    const entry = { ...place, key: parent ? `${parent}.${own}` : own, value: (setting[2] ?? '').trim(), below: [] };
    entries.push(entry);
    open.push({ indent, entry, items: 0 });
  }
  return entries;
}

/** The value and the lines below it, without the `>` or `|` that may announce them. */
export function rowsOf({ value, below }: KeyLine): string[] {
  return FOLDED_TEXT.test(value) ? below : [value, ...below];
}

function isHeading({ value }: KeyLine): boolean {
  return value === '' || value.startsWith('#');
}

/** YAML lets a list's dashes stand in the column of their key. */
function closes(block: Block | undefined, indent: number, isDash: boolean): boolean {
  if (!block) return false;
  return block.indent > indent || (block.indent === indent && (!isDash || block.isItem === true));
}

function continues(above: KeyLine, content: string, setting: RegExpExecArray | null, isDash: boolean): boolean {
  if (!setting || FOLDED_TEXT.test(above.value)) return true;
  // `- slack:C0123` is an item with a colon in it, and `- id: news` opens a group of keys.
  if (isDash) return !/:(\s|$)/.test(content);
  return /[[,]$/.test(above.below.at(-1) ?? above.value);
}
