import { isDeepStrictEqual } from 'node:util';
import { WINDOWS } from '../limits.ts';
import type { Config, ConfigSource } from './config.ts';
import { type Reading, readStateDir } from './load-config.ts';
import { afterRecentSave, duringChange } from './settling.ts';
import type { Env } from './state-dir.ts';

const POLL_MS = 400;
/** An ordinary save is over within this time, so a change is read only after it. */
const SAVE_MS = 100;
/** Files that never stop changing are read all the same, after this many waits. */
const MAX_SAVE_WAITS = 5;

/** Follows a state directory. A change is in full force once the files have stood still for `settleMs`. */
export function watchConfig(stateDir: string, env: Env, settleMs: number = WINDOWS.configSettleMs): ConfigSource {
  const listeners = new Set<(config: Config) => void>();
  let latest = readStateDir(stateDir, env);
  // Only the files' own times can tell a new process of a save. Those of a network volume may lie in the future.
  let settlesAt = performance.now() + settleMs - Math.max(0, Date.now() - latest.files.modifiedAt());
  let settled: Config | undefined;
  let config = inForce();
  let timer: NodeJS.Timeout;
  pollLater();

  function inForce(): Config {
    if (performance.now() >= settlesAt) settled = latest.config;
    if (!settled) return afterRecentSave(latest.config, latest.endsMidLine);
    return meanTheSame(settled, latest.config) ? settled : duringChange(settled, latest.config);
  }

  function pollLater(): void {
    const waitMs = config.settling ? Math.min(POLL_MS, Math.max(1, settlesAt - performance.now())) : POLL_MS;
    timer = setTimeout(() => (latest.files.changed() ? readWhenSaved(MAX_SAVE_WAITS) : publish()), waitMs).unref();
  }

  function readWhenSaved(waitsLeft: number): void {
    const reading = readStateDir(latest.files.stateDir, env);
    timer = setTimeout(() => {
      if (waitsLeft > 1 && reading.files.changed()) return readWhenSaved(waitsLeft - 1);
      latest = withLastGoodBots(reading, settled ?? latest.config);
      settlesAt = performance.now() + settleMs;
      publish();
    }, SAVE_MS).unref();
  }

  function publish(): void {
    const previous = config;
    if (config.settling || settled !== latest.config) {
      const next = inForce();
      if (!meanTheSame(previous, next) || !next.settling) config = next;
    }
    pollLater();
    if (config === previous || meanTheSame(previous, config)) return;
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

/** A bot keeps its workers and its cards through a typo. The problem holds its sends. */
function withLastGoodBots(reading: Reading, { bots }: Config): Reading {
  const { config, mainIsBroken } = reading;
  const broken = [...bots].filter(([key]) => config.problems.some((problem) => problem.bot?.key === key));
  return { ...reading, config: { ...config, bots: mainIsBroken ? bots : new Map([...config.bots, ...broken]) } };
}

function meanTheSame(one: Config, other: Config): boolean {
  return one === other || isDeepStrictEqual(comparable(one), comparable(other));
}

function comparable({ modelFor, settling, ...rest }: Config): object {
  const models = ['', ...rest.personalities.keys()].map(modelFor);
  return { ...rest, models, settling: settling && [comparable(settling.latest), settling.idsMayBeCutShort] };
}
