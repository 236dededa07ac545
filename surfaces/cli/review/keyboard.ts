// A key decides only if it was pressed for what is on screen: on its own, after the screen and the keyboard have both
// been still for a moment. Type-ahead, a held key and a paste never are.
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

/** Longer than the usual delay before a held key repeats. */
const STILL_MS = 700;
const PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l', start: '\x1b[200~', end: '\x1b[201~' };
const INTERRUPTS = ['\x03', '\x04'];

export interface Terminal {
  input: Readable & { setRawMode(raw: boolean): unknown };
  output: Writable & { rows?: number };
  stillMs?: number;
}

export interface Press {
  /** Empty for a paste, or for several keys at once. */
  key: string;
  deliberate: boolean;
}

export class Keyboard {
  private readonly terminal: Terminal;
  private waiting: ((press: Press | undefined) => void) | undefined;
  private stillness: { reached: boolean; timer?: NodeJS.Timeout } = { reached: false };
  private pasting = false;
  private ended = false;

  constructor(terminal: Terminal) {
    this.terminal = terminal;
    terminal.input.on('end', this.end).on('error', this.end);
    this.listen();
  }

  /** The next press from now on; nothing after Ctrl-C, Ctrl-D or a hang-up. */
  next(): Promise<Press | undefined> {
    this.stir();
    return new Promise((resolve) => {
      if (this.ended) resolve(undefined);
      else this.waiting = resolve;
    });
  }

  /** A line of text; nothing after Ctrl-C or Ctrl-D. */
  ask(question: string): Promise<string | undefined> {
    return this.lend(() => {
      const { input, output } = this.terminal;
      const lines = createInterface({ input, output, terminal: true });
      return new Promise((resolve) => {
        lines.once('close', () => resolve(undefined));
        lines.question(question, (answer) => {
          resolve(answer.trim());
          lines.close();
        });
      });
    });
  }

  /** Hands the terminal to something else, such as an editor. */
  async lend<Result>(use: () => Promise<Result>): Promise<Result> {
    this.release();
    try {
      return await use();
    } finally {
      this.listen();
    }
  }

  release(): void {
    const { input, output } = this.terminal;
    clearTimeout(this.stillness.timer);
    input.off('data', this.read).pause().setRawMode(false);
    output.write(PASTE.off);
  }

  private listen(): void {
    const { input, output } = this.terminal;
    input.setRawMode(true);
    input.on('data', this.read).resume();
    output.write(PASTE.on);
  }

  private stir(): void {
    clearTimeout(this.stillness.timer);
    const stillness: Keyboard['stillness'] = { reached: false };
    this.stillness = stillness;
    const reach = () => {
      stillness.reached = true;
    };
    // If this process stalled, keys from before are still in the buffer. They are read before the immediate runs.
    stillness.timer = setTimeout(() => setImmediate(reach), this.terminal.stillMs ?? STILL_MS);
  }

  private hand(press: Press | undefined): void {
    this.waiting?.(press);
    this.waiting = undefined;
  }

  private readonly end = () => {
    this.ended = true;
    this.hand(undefined);
  };

  private readonly read = (chunk: Buffer) => {
    const text = chunk.toString();
    if (INTERRUPTS.some((key) => text.includes(key))) return this.end();
    const single = !this.pasting && text.length === 1;
    const [start, end] = [text.lastIndexOf(PASTE.start), text.lastIndexOf(PASTE.end)];
    if (start !== end) this.pasting = start > end;
    this.hand({ key: single ? text : '', deliberate: single && this.stillness.reached });
  };
}
