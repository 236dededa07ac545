// Tells a shortcut from a letter in a word, for the keys that decide with no question asked. Such a key counts only if
// the keyboard is quiet both before and after it, so no letter of a typed word does: not even the first or the last.

/** Longer than the usual delay before a held key repeats. */
export const QUIET_MS = 700;
/** How much longer the quiet must last once someone is known to be typing, since a slow typist pauses within words. */
export const TYPING_FACTOR = 3;

export class TypingGuard {
  /** A key that is no shortcut was pressed, and the keyboard has not been quiet since. */
  isTyping = false;
  /** The keyboard was quiet before the last key. */
  followedQuiet = false;
  private isQuiet = false;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private settle: ((isAlone: boolean) => void) | undefined;
  private readonly quietMs: number;

  constructor(quietMs = QUIET_MS) {
    this.quietMs = quietMs;
  }

  /** Call for every key, before it is handled. */
  recordKey(): void {
    this.followedQuiet = this.isQuiet;
    this.restart();
  }

  /** Call when the last key turned out to be no shortcut. */
  recordTyping(): void {
    this.isTyping = true;
    this.restart();
  }

  /** Whether the last key stands alone. A yes takes as long as the quiet after it. */
  async isAlone(): Promise<boolean> {
    if (!this.followedQuiet) return false;
    return new Promise((resolve) => {
      this.settle = resolve;
    });
  }

  /** Starts the wait for quiet again. Call when the screen shows something new. */
  restart(): void {
    this.stop();
    // If the process stalled, keys from before are still waiting to be read. The second timer lets them in first.
    const readPendingKeys = () => {
      this.timer = setTimeout(() => this.reachQuiet(), 10);
    };
    this.timer = setTimeout(readPendingKeys, this.quietMs * (this.isTyping ? TYPING_FACTOR : 1));
  }

  stop(): void {
    clearTimeout(this.timer);
    this.isQuiet = false;
    this.settle?.(false);
  }

  private reachQuiet(): void {
    this.isQuiet = true;
    this.isTyping = false;
    this.settle?.(true);
  }
}
