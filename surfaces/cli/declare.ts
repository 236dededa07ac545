import type { Command } from 'commander';

/** Gives a command its flags and action, or its subcommands. The files in commands/ export these. */
export type Declare = (command: Command) => void;
