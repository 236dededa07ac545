import type { RedisOptions } from 'ioredis';

/** Where an outbox lives: all that is needed to open connections to it. */
export interface StoreAddress {
  /** How to reach the server and sign in. Retries and timeouts are left to whoever opens the connection. */
  redis: RedisOptions;
  /** The bare name that every key starts with. A second prefix is a second, independent outbox. */
  prefix: string;
  /** How many replicas must acknowledge each write. */
  replicas: number;
  /** Where the server keeps its files, if it is the embedded one. */
  folder?: string;
  /** Why the server is down, where that is known. Operations fail with it. */
  outage?(): Error | undefined;
}
