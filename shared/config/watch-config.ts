import { isDeepStrictEqual } from 'node:util';
import type { Config, ConfigSource } from './config.ts';
import { type Reading, readStateDir } from './load-config.ts';
import type { Env } from './state-dir.ts';

const POLL_MS = 400;
/** A change counts once it has stood this long, so that a file caught half saved is not acted on. */
const SETTLE_MS = 100;
/** Files that never stop changing must not keep an old policy in force. */
const MAX_SETTLE_WAITS = 5;

export function watchConfig(stateDir: string, env: Env): ConfigSource {
  const listeners = new Set<(config: Config) => void>();
  let { config, files } = readStateDir(stateDir, env);
  let timer = setTimeout(poll, POLL_MS).unref();

  function poll(): void {
    if (files.changed()) settle(MAX_SETTLE_WAITS);
    else timer = setTimeout(poll, POLL_MS).unref();
  }

  function settle(waitsLeft: number): void {
    const reading = readStateDir(files.stateDir, env);
    const check = () => (waitsLeft > 1 && reading.files.changed() ? settle(waitsLeft - 1) : adopt(reading));
    timer = setTimeout(check, SETTLE_MS).unref();
  }

  function adopt(reading: Reading): void {
    const before = config;
    files = reading.files;
    // The bots stay up through a typo. The problem holds their sends, and nothing fails for want of a bot.
    config = reading.mainIsBroken ? { ...reading.config, bots: before.bots } : reading.config;
    timer = setTimeout(poll, POLL_MS).unref();
    if (isDeepStrictEqual(comparable(before), comparable(config))) return;
    for (const listener of [...listeners]) if (listeners.has(listener)) listener(config);
  }

  return {
    current: () => config,
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    close() {
      clearTimeout(timer);
      listeners.clear();
    },
  };
}

function comparable({ modelFor, ...rest }: Config): object {
  return { ...rest, models: ['', ...rest.personalities.keys()].map(modelFor) };
}
