/** Nothing for a value that is absent or malformed, so that one bad key breaks no list. */
export function parseStored<Json, Value>(json: string | null, read: (parsed: Json) => Value): Value | undefined {
  try {
    return read(JSON.parse(json ?? ''));
  } catch {
    return undefined;
  }
}
