import type { Commands } from '../command-groups.ts';
import { wantsJson } from '../output.ts';

export const demoCommand: Commands = ({ root }) => {
  root
    .command('demo')
    .description('Walk one draft from proposal to post, with no token')
    .action(async (_options, command) => (await import('../demo/demo.ts')).runDemo(wantsJson(command)));
};
