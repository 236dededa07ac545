import { messageOf } from '../errors.ts';
import type { Platform } from '../platforms/platform.ts';
import type { Place } from './key-lines.ts';

export interface Problem {
  /** The file and line, the cause and the fix. */
  message: string;
  /** Set when only this personality depends on the broken file. */
  personality?: string;
  /** Set when only one bot's entry is at fault. Its key, and whom it is bound to, are absent if they cannot be read. */
  bot?: { platform: Platform; key?: string; speaksFor?: readonly string[] };
}

export function located({ file, line }: Place, cause: string): string {
  return `${file}${line === undefined ? '' : `:${line}`}: ${cause}`;
}

export function fail(place: Place, cause: string): never {
  throw new Error(located(place, cause));
}

/** Users' text for a message: short, on one line, and with nothing that a terminal would obey. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 80 ? `${text.slice(0, 80)}…` : text).replace(/\p{C}/gu, '\ufffd');
}

/** What one load found wrong. Each part is read under a guard, so that one mistake does not hide the others. */
export class Findings {
  readonly problems: Problem[] = [];
  readonly warnings = new Set<string>();
  readonly #reported = new Set<string>();

  orProblem<T>(read: () => T, personality?: string): T | undefined {
    try {
      return read();
    } catch (error) {
      const message = messageOf(error);
      if (this.#reported.has(message)) return undefined;
      this.#reported.add(message);
      this.problems.push(personality === undefined ? { message } : { message, personality });
      return undefined;
    }
  }

  orWarning<T>(read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.warnings.add(messageOf(error));
      return undefined;
    }
  }
}
