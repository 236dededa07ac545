import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/scratch-folder.ts';
import { startWorld } from '../support/world.ts';

const REPORT = `process.on('exit', () => {
  if (Object.keys(require.cache).some((file) => file.includes('/node_modules/zod/'))) console.error('zod was loaded');
});`;

test.each([
  ['--help', false],
  ['outbox list', false],
  ['personality show writer', true],
])('`ethos %s` loads zod only if it reads the config', async (command, readsConfig) => {
  const world = await startWorld({ roles: [] });
  const NODE_OPTIONS = `--require ${join(scratchFolder({ 'report.cjs': REPORT }), 'report.cjs')}`;
  const { code, stderr } = await world.ethos(command.split(' '), { env: { NODE_OPTIONS } });
  expect([code, stderr.includes('zod was loaded')]).toEqual([0, readsConfig]);
});
