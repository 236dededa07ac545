import { messageOf, OutboxError } from '../../../shared/errors.ts';
import { precompile } from '../code-cache.ts';
import type { Declare } from '../declare.ts';
import { printing } from '../output.ts';

export const precompileCommand: Declare = (command) => {
  command.action(
    printing(async () => {
      // In a build, this file is one of the chunks.
      const files = await precompile(import.meta.dirname).catch((error) => {
        const fix = 'Run it as the user who installed ethos.';
        throw new OutboxError('INVALID_INPUT', `Cannot save the compiled code (${messageOf(error)}). ${fix}`);
      });
      return { json: { files }, text: `Compiled ${files} files. Run it again after upgrading ethos or Node.` };
    }),
  );
};
