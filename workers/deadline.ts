/**
 * Aborts the work's signal after `ms`. The last tenth is a timer of its own: a process that was frozen past the deadline
 * runs its timers before it reads its sockets, and this gives it the time to read an answer that is waiting there.
 */
export async function withDeadline<Result>(
  ms: number,
  work: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController();
  const abort = () => deadline.abort(new DOMException('The call timed out', 'TimeoutError'));
  let timer = setTimeout(() => {
    timer = setTimeout(abort, 0.1 * ms);
  }, 0.9 * ms);
  try {
    return await work(deadline.signal);
  } finally {
    clearTimeout(timer);
  }
}
