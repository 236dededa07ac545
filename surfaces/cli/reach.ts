// How a command reaches the outbox. Commands are written against OutboxApi, so each works over HTTP and over Redis.
import { userInfo } from 'node:os';
import type { OpenOptions } from '../../queues/open-store.ts';
import type { Outbox } from '../../queues/outbox.ts';
import { type Operation, requirePermission } from '../../shared/api/routes.ts';
import type { OutboxApi } from '../../shared/api/schemas.ts';
import { hasCode, OutboxError } from '../../shared/errors.ts';
import type { Principal } from '../../shared/principal.ts';
import { connectionOf } from '../client/connection.ts';

/** Whoever can reach Redis is the operator. */
export function operator(): Principal {
  try {
    return { name: `cli:${userInfo().username}`, role: 'admin' };
  } catch {
    // A container may run under a uid that has no name.
    return { name: `cli:${process.getuid?.()}`, role: 'admin' };
  }
}

/** For commands that work on the store itself. */
export async function withOutbox<Result>(
  use: (outbox: Outbox) => Promise<Result>,
  options?: OpenOptions,
): Promise<Result> {
  const { openOutbox } = await import('../gateway/open-outbox.ts');
  const outbox = await openOutbox(process.env, options);
  try {
    return await use(outbox);
  } finally {
    await outbox.close();
  }
}

/** For commands that an agent runs: they hold a key and never touch Redis. */
export async function remoteApi(): Promise<OutboxApi> {
  const connection = connectionOf({}, process.env);
  if (!connection.key) {
    const fix = 'Make one with `ethos key create <name> --role agent --personality <id>`.';
    throw new OutboxError('UNAUTHENTICATED', `ETHOS_KEY is not set, so nothing was queued or sent. ${fix}`);
  }
  const { httpApi } = await import('../client/http-api.ts');
  return httpApi(connection);
}

export function isRemote(): boolean {
  return Boolean(process.env.ETHOS_URL && process.env.ETHOS_KEY);
}

/** A shell that was set up for an agent sends the operator's commands with the agent's key, so a refusal says that. */
export async function withExportedKey<Result>(use: () => Promise<Result>): Promise<Result> {
  try {
    return await use();
  } catch (error) {
    if (!hasCode(error, 'FORBIDDEN', 'UNAUTHENTICATED', 'GATEWAY_NOT_ACTIVE')) throw error;
    const cause = 'ETHOS_URL and ETHOS_KEY are set, so this command used that key.';
    const fix = "To act as the operator on the outbox's own machine, run `unset ETHOS_URL ETHOS_KEY` first.";
    throw new OutboxError(error.code, `${error.message}\n${cause} ${fix}`);
  }
}

/**
 * A command that reads items or asks the user before it acts names the operation that it `needs`. A key with the wrong
 * role is then told so first, and not that an item which it may not see does not exist.
 */
export async function withApi<Result>(use: (api: OutboxApi) => Promise<Result>, needs?: Operation): Promise<Result> {
  if (isRemote()) {
    return withExportedKey(async () => {
      const api = await remoteApi();
      if (needs) requirePermission(await api.whoami({}), needs);
      return use(api);
    });
  }
  const { apiFor } = await import('../../queues/api.ts');
  return withOutbox((outbox) => use(apiFor(outbox, operator())));
}
