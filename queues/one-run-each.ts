/** Runs `work` for a key, never twice at once. A call during a run returns at once, and makes one more run follow it. */
export function oneRunEach(work: (key: string) => Promise<void>): (key: string) => Promise<void> {
  const askedAgain = new Map<string, boolean>();
  return async (key) => {
    if (askedAgain.has(key)) return void askedAgain.set(key, true);
    try {
      do {
        askedAgain.set(key, false);
        await work(key);
      } while (askedAgain.get(key));
    } finally {
      askedAgain.delete(key);
    }
  };
}
