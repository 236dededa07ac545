import type { KeyLine, Place } from './key-lines.ts';
import { folded } from './spelling.ts';
import { wordOf } from './values.ts';

/** The lines of one file, or of one numbered entry in it, by key. The last of a repeated key wins. */
export class Settings {
  readonly lines: readonly KeyLine[];
  /** `telegram.bots.0` for a numbered entry. */
  readonly name: string;
  readonly #byKey: Map<string, KeyLine>;

  constructor(lines: readonly KeyLine[], name = '') {
    this.lines = lines;
    this.name = name;
    this.#byKey = new Map(lines.map((line) => [folded(line.key), line]));
  }

  /** Where a fault is reported that is on no line of its own. */
  get place(): Place {
    return this.lines[0] ?? { file: 'config.yaml' };
  }

  #foldedKey(key: string): string {
    return folded(this.name ? `${this.name}.${key}` : key);
  }

  /** A key with an empty value counts as absent. */
  get(key: string): KeyLine | undefined {
    const line = this.#byKey.get(this.#foldedKey(key));
    return wordOf(line) === undefined ? undefined : line;
  }

  read<T>(key: string, as: (line: KeyLine) => T): T | undefined {
    const line = this.get(key);
    return line && as(line);
  }

  /** Lets a line answer to another key, while messages still name it as it was typed. */
  alias(key: string, line: KeyLine | undefined): void {
    if (line) this.#byKey.set(this.#foldedKey(key), line);
  }

  word(key: string): string | undefined {
    return wordOf(this.get(key));
  }

  /** The entries `<list>.0.*`, `<list>.1.*` and so on, in the order of their numbers. */
  numbered(list: string): Settings[] {
    const start = `${folded(list)}.`;
    const groups = new Map<string, KeyLine[]>();
    for (const line of this.lines) {
      const key = folded(line.key);
      const number = key.startsWith(start) ? /^(\d+)\./.exec(key.slice(start.length))?.[1] : undefined;
      if (number === undefined || wordOf(line) === undefined) continue;
      groups.set(number, groups.get(number) ?? []);
      groups.get(number)?.push(line);
    }
    const sorted = [...groups].sort(([a], [b]) => Number(a) - Number(b));
    return sorted.map(([number, lines]) => new Settings(lines, `${list}.${number}`));
  }
}
