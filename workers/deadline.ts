/** Like `AbortSignal.timeout`, whose timer would outlive each quick call by the whole deadline. */
export async function withDeadline<Result>(
  ms: number,
  work: (signal: AbortSignal) => Result | Promise<Result>,
): Promise<Result> {
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(new DOMException('The call timed out', 'TimeoutError')), ms);
  try {
    return await work(deadline.signal);
  } finally {
    clearTimeout(timer);
  }
}
