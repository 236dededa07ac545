import type { Store } from './store.ts';

/** The server itself said no, as opposed to not answering. */
export function isRefusal(error: unknown): error is Error {
  return error instanceof Error && error.name === 'ReplyError';
}

/** The fields of one section of INFO. There are none if the server's access rules forbid the command. */
export async function serverInfo(store: Store, section: 'memory' | 'persistence') {
  const text = await store.read((redis) =>
    redis.info(section).catch((error) => (isRefusal(error) ? '' : Promise.reject(error))),
  );
  const fields = [...text.matchAll(/^(\w+):(.*)$/gm)].map(([, name, value]) => [name, value]);
  return Object.fromEntries(fields) as Record<string, string | undefined>;
}
