import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { expect, inject, onTestFinished } from 'vitest';
import { eventually } from './world.ts';

export const [ENTER, DOWN, CTRL_C] = ['\r', '\u001b[B', '\u0003'];

/** Runs the built command in a pseudo-terminal, which util-linux's `script` provides. */
export function atTerminal(args, env) {
  const words = [process.execPath, inject('ethosBin'), ...args].map((word) => `'${word}'`);
  const child = spawn('script', ['-qec', `stty cols 160 rows 50; exec ${words.join(' ')}`, '/dev/null'], {
    env: { PATH: process.env.PATH, TERM: 'xterm', ...env },
  });
  const exited = once(child, 'close').then(([code]) => code);
  onTestFinished(async () => {
    child.kill();
    await exited;
  });
  let output = '';
  let readTo = 0;
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    output += chunk;
  });
  const terminal = {
    exited,
    answers: 0,
    screen: () => stripVTControlCharacters(output),
    press: (keys) => child.stdin.write(keys),
    /** The next match, after the last one. */
    shows: (pattern) =>
      eventually(() => {
        const unread = terminal.screen().slice(readTo);
        expect(unread).toMatch(pattern);
        const match = pattern.exec(unread);
        readTo += match.index + match[0].length;
        return match;
      }, 40_000),
    async answer(question, keys = '') {
      await terminal.shows(new RegExp(`◆ +${question}`));
      terminal.answers++;
      terminal.press(keys + ENTER);
    },
  };
  return terminal;
}
