import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { externalAddress } from '../../infra/redis/external-address.ts';
import { inspectStore } from '../../infra/redis/external-store.ts';
import { scratchServer } from '../infra/scratch.ts';
import { command } from './sentinel-group.ts';

test('a server that would load half a transaction gets a warning, with the fix', async () => {
  const { url } = await scratchServer(['--aof-load-truncated', 'yes']);
  expect(await inspectStore(externalAddress({ REDIS_URL: url }))).toMatchObject([
    { severity: 'warning', setting: 'aof-load-truncated', fix: expect.stringContaining('aof-load-truncated no') },
  ]);
});

test('with that fix, a repaired server keeps what it acknowledged before and after a torn write', async () => {
  const redis = await scratchServer();
  await command(redis, 'SET', 'before', 'kept');
  const torn = '*1\r\n$5\r\nMULTI\r\n*2\r\n$4\r\nINCR\r\n$4\r\ntorn\r\n*1\r\n$4\r\nEX';
  appendFileSync(join(redis.dir, 'appendonlydir/appendonly.aof.1.incr.aof'), torn);
  await redis.restart();
  await command(redis, 'SET', 'after', 'kept');
  await redis.restart();
  expect(await command(redis, 'MGET', 'before', 'torn', 'after')).toEqual(['kept', null, 'kept']);
});
