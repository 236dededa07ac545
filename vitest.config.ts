import { availableParallelism } from 'node:os';
import { delimiter, join } from 'node:path';
import { defineConfig } from 'vitest/config';

/** Tests that need a program besides Redis: Chromium, Mailpit, promtool, Valkey, Sentinel or Docker Compose. */
const EXTERNAL = ['test/external/**/*.test.ts', 'test/web/**/*.test.ts'];

const everyProject = { globalSetup: ['test/support/global-setup.ts'], testTimeout: 30_000, hookTimeout: 120_000 };
const PATH = [process.env.PATH, join(import.meta.dirname, '.tools/bin')].join(delimiter);

export default defineConfig({
  test: {
    // Tests mostly wait for Redis and for other processes, so even two cores keep three workers busy.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    projects: [
      { test: { ...everyProject, name: 'default', include: ['test/**/*.test.ts'], exclude: EXTERNAL } },
      { test: { ...everyProject, name: 'external', include: EXTERNAL, testTimeout: 120_000, env: { PATH } } },
    ],
  },
});
