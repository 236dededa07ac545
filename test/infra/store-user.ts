// A process that uses a store, as any ethos command does. Usage: store-user.js <state dir> <manner>
import { once } from 'node:events';
import { Redis } from 'ioredis';
import { reachStore } from '../../infra/redis/reach-store.ts';

const [stateDir, manner] = process.argv.slice(2);
const interrupted = manner === 'until-interrupted' && once(process, 'SIGINT');
const store = await reachStore(stateDir, process.env);
const redis = new Redis({ ...store.redis, retryStrategy: null });
console.log(await redis.incr('visits'));

if (manner === 'exit') process.exit(0);
if (interrupted) {
  await interrupted;
  await redis.incr('visits');
}
redis.disconnect();
if (manner !== 'forget') await store.release();
