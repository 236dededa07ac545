/** Work that nothing waits for, except a clean stop. Its failures are dropped. */
export function openErrands(): { add(errand: Promise<unknown>): void; finish(): Promise<void> } {
  const running = new Set<Promise<unknown>>();
  return {
    add(errand) {
      const settled: Promise<unknown> = errand.catch(() => {}).finally(() => running.delete(settled));
      running.add(settled);
    },
    async finish() {
      while (running.size > 0) await Promise.all(running);
    },
  };
}
