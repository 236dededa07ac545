// Reads single keys from a terminal, and says of each whether it was pressed on its own for what is on screen.
// Type-ahead, a held key, a paste and the letters of a word are not.
import type { Readable, Writable } from 'node:stream';
import { TypingGuard } from '../../../shared/typing-guard.ts';
import { ask, confirm } from '../ask.ts';

const PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l', start: '\x1b[200~', end: '\x1b[201~' };
const INTERRUPTS = ['\x03', '\x04'];

export interface Terminal {
  input: Readable & { setRawMode(raw: boolean): unknown };
  output: Writable & { rows?: number };
  /** How long the keyboard must be still around a key. */
  stillMs?: number;
}

export interface Press {
  /** Empty for a paste, or for several keys at once. */
  key: string;
  /** The screen and the keyboard had both been still before it. */
  deliberate: boolean;
}

export class Keyboard {
  readonly guard: TypingGuard;
  private readonly terminal: Terminal;
  private waiting: ((press: Press | undefined) => void) | undefined;
  private pasting = false;
  private ended = false;

  constructor(terminal: Terminal) {
    this.terminal = terminal;
    this.guard = new TypingGuard(terminal.stillMs);
    terminal.input.on('end', this.end).on('error', this.end);
    this.listen();
  }

  /** The next press from now on. Undefined after Ctrl-C, Ctrl-D or a hang-up. */
  next(): Promise<Press | undefined> {
    this.guard.restart();
    return new Promise((resolve) => {
      if (this.ended) resolve(undefined);
      else this.waiting = resolve;
    });
  }

  ask(question: string): Promise<string | undefined> {
    return this.suspend(() => ask(this.terminal.input, this.terminal.output, question));
  }

  confirm(question: string): Promise<boolean> {
    return this.suspend(() => confirm(this.terminal.input, this.terminal.output, question));
  }

  /** Stops reading keys while something else, such as an editor, uses the terminal. */
  async suspend<Result>(use: () => Promise<Result>): Promise<Result> {
    this.release();
    try {
      return await use();
    } finally {
      this.listen();
    }
  }

  release(): void {
    const { input, output } = this.terminal;
    this.guard.stop();
    input.off('data', this.read).pause().setRawMode(false);
    output.write(PASTE.off);
  }

  private listen(): void {
    const { input, output } = this.terminal;
    input.setRawMode(true);
    input.on('data', this.read).resume();
    output.write(PASTE.on);
  }

  private deliver(press: Press | undefined): void {
    this.waiting?.(press);
    this.waiting = undefined;
  }

  private readonly end = () => {
    this.ended = true;
    this.guard.stop();
    this.deliver(undefined);
  };

  private readonly read = (chunk: Buffer) => {
    const text = chunk.toString();
    if (INTERRUPTS.some((key) => text.includes(key))) return this.end();
    const single = !this.pasting && text.length === 1;
    const [start, end] = [text.lastIndexOf(PASTE.start), text.lastIndexOf(PASTE.end)];
    if (start !== end) this.pasting = start > end;
    this.guard.recordKey();
    this.deliver({ key: single ? text : '', deliberate: single && this.guard.followedQuiet });
  };
}
