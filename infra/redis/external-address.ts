import { readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { RedisOptions } from 'ioredis';
import type { StoreAddress } from '../../queues/store-address.ts';
import { messageOf, OutboxError } from '../../shared/errors.ts';
import { DEFAULT_PREFIX, variable } from './variables.ts';

const REDIS_PORT = 6379;
const SENTINEL_PORT = 26379;
/** Short enough that a command gets past a silent Sentinel to the next one within its deadline. */
const SENTINEL_PATIENCE_MS = 400;

/** The store that REDIS_URL and its companions name. No message repeats a value that may hold a password. */
export function externalAddress(env: NodeJS.ProcessEnv): StoreAddress {
  const { secure, host, port, ...signIn } = parseUrl(variable(env, 'REDIS_URL') ?? '');
  const tls = tlsOptions(env, secure);
  const sentinels = variable(env, 'REDIS_SENTINELS');
  const location: RedisOptions = sentinels
    ? {
        name: host,
        sentinels: parseSentinels(sentinels),
        sentinelUsername: variable(env, 'REDIS_SENTINEL_USERNAME'),
        sentinelPassword: variable(env, 'REDIS_SENTINEL_PASSWORD'),
        sentinelCommandTimeout: SENTINEL_PATIENCE_MS,
        // Drops the connection to a deposed primary as soon as a Sentinel announces its successor.
        failoverDetector: true,
        enableTLSForSentinelMode: secure,
        sentinelTLS: tls,
        tls,
      }
    : // Node sends no server name by itself, and hosted Redis services route by it.
      { host, port, tls: tls && { ...tls, servername: isIP(host) ? undefined : host } };
  return { redis: { ...location, ...signIn }, prefix: prefix(env), replicas: replicas(env) ?? (sentinels ? 1 : 0) };
}

/** Names the server for a message, without its credentials. */
export function describeServer({ sentinels, name, host, port }: RedisOptions): string {
  if (!sentinels) return `Redis at ${host}:${port}`;
  return `Redis "${name}" through the Sentinels at ${sentinels.map((one) => `${one.host}:${one.port}`).join(', ')}`;
}

function parseUrl(text: string) {
  const malformed = () =>
    invalid(
      'REDIS_URL must look like redis://[user:password@]host[:port][/db], or rediss:// for TLS, with nothing after ' +
        'that. Percent-encode any of @ : / ? # % in the password.',
    );
  if (!URL.canParse(text)) throw malformed();
  const url = new URL(text);
  const wellFormed = /^rediss?:$/.test(url.protocol) && url.hostname && /^(\/\d*)?$/.test(url.pathname);
  if (!wellFormed || url.search || url.hash) throw malformed();
  try {
    return {
      secure: url.protocol === 'rediss:',
      ...endpoint(url, REDIS_PORT),
      username: decodeURIComponent(url.username) || undefined,
      password: decodeURIComponent(url.password) || undefined,
      db: Number(url.pathname.slice(1)),
    };
  } catch {
    throw malformed();
  }
}

function parseSentinels(list: string) {
  const entries = list.match(/[^\s,]+/g) ?? [];
  if (entries.length === 0 || entries.some((entry) => /[@/?#]/.test(entry) || !URL.canParse(`redis://${entry}`))) {
    throw invalid('REDIS_SENTINELS must look like host:port,host:port. A password goes in REDIS_SENTINEL_PASSWORD.');
  }
  return entries.map((entry) => endpoint(new URL(`redis://${entry}`), SENTINEL_PORT));
}

function endpoint(url: URL, defaultPort: number) {
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || defaultPort) };
}

function tlsOptions(env: NodeJS.ProcessEnv, secure: boolean): ConnectionOptions | undefined {
  const file = variable(env, 'REDIS_CA_FILE');
  if (!file) return secure ? {} : undefined;
  if (!secure) throw invalid('REDIS_CA_FILE is set, but REDIS_URL does not use TLS. Start it with rediss://.');
  try {
    return { ca: readFileSync(file, 'utf8') };
  } catch (error) {
    throw invalid(`REDIS_CA_FILE cannot be read (${messageOf(error)}). Point it at a PEM file.`);
  }
}

function prefix(env: NodeJS.ProcessEnv): string {
  const value = variable(env, 'REDIS_PREFIX') ?? DEFAULT_PREFIX;
  if (/^[\w.:-]{1,100}$/.test(value)) return value;
  throw invalid(`REDIS_PREFIX is ${JSON.stringify(value)}. Use up to 100 letters, digits and _ . : -`);
}

function replicas(env: NodeJS.ProcessEnv): number | undefined {
  const value = variable(env, 'REDIS_REPLICAS');
  if (value === undefined) return undefined;
  if (/^\d{1,3}$/.test(value)) return Number(value);
  throw invalid(`REDIS_REPLICAS is ${JSON.stringify(value)}. Use a whole number, such as 0 or 1.`);
}

function invalid(problem: string): OutboxError {
  return new OutboxError('CONFIG_BROKEN', `Nothing was sent: ${problem}`);
}
