import type { Command } from 'commander';

/** Adds commands to `ethos`, `ethos outbox` or `ethos audit`. Each file in commands/ exports one. */
export type Commands = (groups: { root: Command; outbox: Command; audit: Command }) => void;
