import { useEffect, useMemo, useState } from 'react';

const TYPING_PAUSE_MS = 250;

/** A JSON value as it was when the typing last paused, and whether that is how it is now. */
export function usePaused<Value>(value: Value): [Value, boolean] {
  const json = JSON.stringify(value);
  const [paused, setPaused] = useState(json);
  useEffect(() => {
    const timer = setTimeout(() => setPaused(json), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [json]);
  return [useMemo(() => JSON.parse(paused), [paused]), paused === json];
}
