// Every write to /dev/full fails as it does on a full disk.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { PROBE_FILE } from '../../infra/redis/disk-space.ts';
import { eventually, startWorld } from '../support/world.ts';
import { serverPid } from './embedded-faults.ts';

const withDevFull = test.runIf(existsSync('/dev/full'));

withDevFull(
  'a full disk under the embedded store is named, and the store returns whole once there is room',
  async () => {
    const world = await startWorld({ redisUrl: '', roles: ['api'] });
    const item = await world.draft();
    const probe = join(world.stateDir, 'outbox', PROBE_FILE);
    rmSync(probe);
    symlinkSync('/dev/full', probe);
    // Redis exits when it cannot write.
    process.kill(serverPid(world.stateDir), 'SIGKILL');

    await eventually(() => expect(world.item(item)).rejects.toThrow('its disk is full'));
    await eventually(() => expect(world.logs.join()).toContain('its disk is full'));
    expect(await world.ethos(['status'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('its disk is full'),
    });

    rmSync(probe);
    await world.until(item, 'awaiting_approval');
  },
);

withDevFull('a gateway whose log disk is full says so, posts, and stops when asked', async () => {
  const world = await startWorld({ roles: [] });
  const full = openSync('/dev/full', 'w');
  const gateway = spawn(process.execPath, [inject('ethosBin'), 'gateway', 'start', '--port', '0'], {
    env: world.env,
    stdio: ['ignore', full, 'pipe'],
  });
  closeSync(full);
  onTestFinished(() => void gateway.kill('SIGKILL'));
  const complaint = once(gateway.stderr, 'data');

  await world.until(await world.approved(), 'sent');
  expect(String(await complaint)).toMatch(/^Cannot write the log \(ENOSPC/);
  gateway.kill();
  expect(await once(gateway, 'exit')).toEqual([0, null]);
});
