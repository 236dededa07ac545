export const DEFAULT_PREFIX = 'ethos';

/** A blank variable counts as unset: Compose and CI systems pass an empty string for one that has no value. */
export function variable(env: NodeJS.ProcessEnv, name: string): string | undefined {
  return env[name]?.trim() || undefined;
}
