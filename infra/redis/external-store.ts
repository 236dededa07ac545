import { newConnection } from '../../queues/connection.ts';
import type { StoreAddress } from '../../queues/store-address.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { type DurabilityFinding, durabilityFindings } from './durability.ts';
import { describeServer, externalAddress } from './external-address.ts';
import { REACH_DEADLINE_MS, unreachable } from './unreachable.ts';
import { variable } from './variables.ts';

/** The store that the environment names, once it has answered and shown that it keeps what it is given. */
export async function checkExternalStore(env: NodeJS.ProcessEnv): Promise<StoreAddress> {
  const address = externalAddress(env);
  const errors = (await inspectStore(address)).filter(({ severity }) => severity === 'error');
  if (errors.length === 0 || /^(1|true|yes|on)$/i.test(variable(env, 'REDIS_ALLOW_VOLATILE') ?? '')) return address;
  throw new OutboxError(
    'CONFIG_BROKEN',
    `Nothing was sent: ${describeServer(address.redis)} may lose data. ` +
      `${errors.map(({ problem, fix }) => `${problem} ${fix}`).join(' ')} REDIS_ALLOW_VOLATILE=1 accepts the risk.`,
  );
}

/** Connects once and reports on the server's durability. Throws UNAVAILABLE if it cannot. */
export async function inspectStore({ redis: options, replicas }: StoreAddress): Promise<DurabilityFinding[]> {
  const redis = newConnection({
    ...options,
    lazyConnect: true,
    retryStrategy: null,
    sentinelRetryStrategy: () => null,
    failoverDetector: false,
    connectTimeout: options.sentinelCommandTimeout ?? REACH_DEADLINE_MS,
    disconnectTimeout: 0,
  });
  let timer: NodeJS.Timeout | undefined;
  // The cause (a wrong password, a bad certificate, no such database) comes as an event; calls only say "closed".
  const failure = new Promise<never>((_, reject) => {
    redis.on('error', reject);
    timer = setTimeout(() => setImmediate(reject, new Error('it did not answer in time')), REACH_DEADLINE_MS);
  });
  try {
    return await Promise.race([failure, redis.connect().then(() => durabilityFindings(redis, replicas))]);
  } catch (error) {
    // A server may quote the command that it refused, and that may be the one that signs in.
    const secrets = [options.password, options.sentinelPassword].filter((secret) => typeof secret === 'string');
    const cause = secrets.reduce((text, secret) => text.replaceAll(secret, '***'), causeOf(error));
    const settings = options.sentinels ? "REDIS_SENTINELS and the primary's name in REDIS_URL" : 'REDIS_URL';
    throw unreachable(describeServer(options), cause, `Check that it is running, and check ${settings}.`);
  } finally {
    clearTimeout(timer);
    redis.disconnect();
  }
}

function causeOf(error: unknown): string {
  // A name with several addresses, such as localhost, fails once for each, under an empty message.
  return messageOf(error instanceof AggregateError ? error.errors[0] : error).replace(/[.\s]+$/, '');
}
