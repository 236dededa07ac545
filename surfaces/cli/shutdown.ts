/** Resolves at the first Ctrl-C or SIGTERM. A second one ends the process at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    let askedAt: number | undefined;
    const onSignal = () => {
      // Under npm one Ctrl-C arrives twice: from the terminal, and passed on.
      if (askedAt !== undefined && Date.now() - askedAt > 500) process.exit(130);
      askedAt ??= Date.now();
      resolve();
    };
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, onSignal);
  });
}
