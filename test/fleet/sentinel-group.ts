import { Redis } from 'ioredis';
import { startRedisServer } from '../support/redis-server.ts';
import { until } from './until.ts';

const NAME = 'outbox';
/** Sentinel's own timers, scaled down. On a busy machine it would otherwise distrust its clock for 30 s. */
const QUICK = 'info-period 200 ping-period 400 publish-period 200 tilt-period 500'.split(' ');

/** One command, on a connection of its own. */
export async function command({ port }, name, ...args) {
  const redis = new Redis({
    port,
    host: '127.0.0.1',
    retryStrategy: null,
    commandTimeout: 60_000,
    enableReadyCheck: false,
  });
  try {
    return await redis.on('error', () => {}).call(name, ...args);
  } finally {
    redis.disconnect();
  }
}

/** A primary, one replica and a Sentinel. */
export async function startSentinelGroup(waitFor = until) {
  const args = ['--repl-diskless-sync-delay', '0'];
  const servers = await Promise.all([startRedisServer({ args }), startRedisServer({ args })]);
  const sentinel = await startRedisServer({ args: ['--sentinel'] });
  const ask = (...words) => command(sentinel, 'SENTINEL', ...words);
  // Not an argument, which would override what Sentinel writes to the config file.
  await command(servers[1], 'REPLICAOF', '127.0.0.1', servers[0].port);
  await command(servers[1], 'CONFIG', 'REWRITE');
  await ask('DEBUG', ...QUICK);
  await ask('MONITOR', NAME, '127.0.0.1', servers[0].port, 1);
  await ask('SET', NAME, 'down-after-milliseconds', 1000, 'failover-timeout', 2000);

  async function roles() {
    const [, port] = await ask('GET-MASTER-ADDR-BY-NAME', NAME);
    const [primary, replica] = Number(port) === servers[0].port ? servers : servers.toReversed();
    return { primary, replica };
  }

  /** The two servers, once the replica has caught up and Sentinel would promote it. */
  const healthy = () =>
    waitFor('the replica to catch up', async () => {
      const { primary, replica } = await roles();
      const linked = /master_link_status:up/.test(await command(replica, 'INFO', 'replication'));
      const online = /state=online/.test(await command(primary, 'INFO', 'replication'));
      const known = /flags,slave,.*master-link-status,ok/.test(String(await ask('REPLICAS', NAME)));
      return linked && online && known && { primary, replica };
    });

  await healthy();
  return {
    env: { REDIS_URL: `redis://${NAME}`, REDIS_SENTINELS: `127.0.0.1:${sentinel.port}` },
    healthy,
    /** Kills the primary, and brings it back once Sentinel has replaced it. */
    async failOver({ primary, replica }) {
      await primary.kill();
      replica.thaw();
      await waitFor('a failover', async () => (await roles()).primary === replica);
      await primary.restart();
    },
    /** From now on the replica misses every write, until it is thawed. */
    async cutReplica({ primary, replica }) {
      replica.freeze();
      await command(primary, 'CLIENT', 'KILL', 'TYPE', 'replica');
    },
    stop: () => Promise.all([sentinel, ...servers].map((server) => server.stop())),
  };
}
