import { runProgram } from './program.ts';

// `ethos outbox list | head` closes the pipe early, which is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

// Nothing is left to do or to write by then, and an exit by call spares Node freeing its heap piece by piece.
process.once('beforeExit', () => process.exit());

void runProgram(process.argv.slice(2));
