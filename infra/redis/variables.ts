export const DEFAULT_PREFIX = 'ethos';

/** Every variable that says where the store is or how to use it. */
export const STORE_VARIABLES = [
  'REDIS_URL',
  'REDIS_PREFIX',
  'REDIS_CA_FILE',
  'REDIS_REPLICAS',
  'REDIS_ALLOW_VOLATILE',
  'REDIS_SENTINELS',
  'REDIS_SENTINEL_USERNAME',
  'REDIS_SENTINEL_PASSWORD',
] as const;

/** A blank variable counts as unset: Compose and CI systems pass an empty string for one that has no value. */
export function variable(env: NodeJS.ProcessEnv, name: (typeof STORE_VARIABLES)[number]): string | undefined {
  return env[name]?.trim() || undefined;
}
