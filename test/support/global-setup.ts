import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';
import { bundleCode, bundlePane } from '../../scripts/bundle.ts';
import { messageOf } from '../../shared/errors.ts';
import { packagePath } from '../../shared/package-path.ts';
import { startRedisForRun } from './redis-for-run.ts';

declare module 'vitest' {
  interface ProvidedContext {
    /** Shared by the whole run: a test keeps to a prefix of its own. */
    redisUrl: string;
    /** The built `ethos` command. */
    ethosBin: string;
  }
}

export default async function setup(project: TestProject) {
  mkdirSync(packagePath('.build'), { recursive: true });
  const outdir = mkdtempSync(packagePath('.build', 'run-'));
  const [redis, bin] = await Promise.all([startRedisForRun(), buildBin(outdir, project.name === 'external')]);
  project.provide('redisUrl', redis.url);
  project.provide('ethosBin', bin);
  return async () => {
    await redis.stop();
    // A command that is still ending may write its code cache here.
    await rm(outdir, { recursive: true, force: true, maxRetries: 5 });
  };
}

/** A failed build leaves a command that reports the failure, so only the tests that run it fail. */
async function buildBin(outdir: string, withPane: boolean): Promise<string> {
  const bin = join(outdir, 'ethos.cjs');
  try {
    await bundleCode(outdir);
    if (withPane) await bundlePane(outdir);
  } catch (error) {
    const report = JSON.stringify(`The test build failed: ${messageOf(error)}`);
    writeFileSync(bin, `#!/usr/bin/env node\nconsole.error(${report});\nprocess.exit(70);\n`, { mode: 0o755 });
  }
  return bin;
}
