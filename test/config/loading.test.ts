import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import { startWorld } from '../support/world.ts';

// Any copy of zod sets this global.
const REPORT = `process.on('exit', () => {
  if (globalThis.__zod_globalConfig) console.error('zod');
  if (Object.keys(require.cache).some((file) => file.includes('/node_modules/zod/'))) console.error('the whole package');
});`;

test.each([
  ['--help', false],
  ['outbox list', false],
  ['personality show writer', true],
])('`ethos %s` loads zod only if it reads the config, and only the bundled parts', async (command, readsConfig) => {
  const world = await startWorld({ roles: [] });
  const NODE_OPTIONS = `--require ${join(scratchFolder({ 'report.cjs': REPORT }), 'report.cjs')}`;
  const { code, stderr } = await world.ethos(command.split(' '), { env: { NODE_OPTIONS } });
  expect([code, stderr]).toEqual([0, readsConfig ? 'zod\n' : '']);
});
