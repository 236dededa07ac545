// Times the upgrade of a large 0.1.0 store, made of copies of the fixture's items: npx tsx bench/upgrade.ts [items]
import { readFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { Redis } from 'ioredis';
import { reachStore } from '../infra/redis/reach-store.ts';
import { openStore } from '../queues/open-store.ts';
import { packagePath } from '../shared/package-path.ts';
import { startRedisServer } from '../test/support/redis-server.ts';

const ROOT = '{ethos}:';
const count = Number(process.argv[2] ?? 200_000);
const lines = readFileSync(packagePath('test/migration/format-1/store.jsonl'), 'utf8').trimEnd().split('\n');
const fixture = new Map<string, string>(lines.map((line) => JSON.parse(line)).map(({ key, value }) => [key, value]));
const models = [...fixture].filter(([key]) => key.startsWith('item:')).map(([, json]) => JSON.parse(json));

const server = await startRedisServer();
const redis = new Redis(server.url);
await redis.set(`${ROOT}format`, 1);
for (let start = 0; start < count; start += 1000) {
  const batch = redis.multi();
  for (let n = start; n < Math.min(start + 1000, count); n++) {
    const model = models[n % models.length];
    const id = `obx_${n.toString(16).padStart(16, '0')}`;
    const contentHash = id.slice(4).repeat(4);
    batch.set(`${ROOT}item:${id}`, JSON.stringify({ ...model, id, contentHash }));
    for (let revision = 1; revision <= model.revision; revision++) {
      batch.set(`${ROOT}text:${id}:${revision}`, fixture.get(`text:${model.id}:${revision}`) ?? '');
    }
    for (const index of [
      '',
      `:personality:${model.personalityId}`,
      `:bot:${model.botKey}`,
      `:target:${model.chatId}`,
    ]) {
      batch.zadd(`${ROOT}ix:${model.state}${index}`, model.order, id);
    }
  }
  await batch.exec();
}

const memory = async () => /used_memory_human:(\S+)/.exec(await redis.info('memory'))?.[1];
const redisBefore = await memory();
/** The seconds of CPU that Redis and this process have used. On a busy machine they say more than the time does. */
async function cpu() {
  const { user, system } = process.cpuUsage();
  const used = [...(await redis.info('cpu')).matchAll(/used_cpu_(?:sys|user):(\S+)/g)];
  return { redis: used.reduce((sum, [, seconds]) => sum + Number(seconds), 0), process: (user + system) / 1e6 };
}
const cpuBefore = await cpu();
const startedAt = performance.now();
const store = await openStore(await reachStore(server.dir, { REDIS_URL: server.url }));
const cpuAfter = await cpu();
console.log({
  items: count,
  seconds: Math.round((performance.now() - startedAt) / 100) / 10,
  redisCpuSeconds: Math.round(cpuAfter.redis - cpuBefore.redis),
  processCpuSeconds: Math.round(cpuAfter.process - cpuBefore.process),
  setAside: await redis.scard(store.key('malformed')),
  peakProcessMB: Math.round(process.resourceUsage().maxRSS / 1024),
  redisBefore,
  redisAfter: await memory(),
  redisPeak: /used_memory_peak_human:(\S+)/.exec(await redis.info('memory'))?.[1],
  load: loadavg()[0],
});
await store.close();
redis.disconnect();
await server.stop();
