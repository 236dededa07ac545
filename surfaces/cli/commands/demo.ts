import type { Declare } from '../declare.ts';
import { wantsJson } from '../output.ts';

export const demoCommand: Declare = (command) => {
  command.action(async (_options, command) => (await import('../demo/demo.ts')).runDemo(wantsJson(command)));
};
