export interface BackgroundTasks {
  /** The task's failure is ignored. */
  add(task: Promise<unknown>): void;
  /** Resolves once every task has ended, those added meanwhile included. */
  finish(): Promise<void>;
}

/** Tracks promises that nobody awaits, so that a clean stop can. */
export function backgroundTasks(): BackgroundTasks {
  const running = new Set<Promise<unknown>>();
  return {
    add(task) {
      const settled: Promise<unknown> = task.catch(() => {}).finally(() => running.delete(settled));
      running.add(settled);
    },
    async finish() {
      while (running.size > 0) await Promise.all(running);
    },
  };
}
