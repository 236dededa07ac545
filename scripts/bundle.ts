import { chmodSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { packagePath } from '../shared/package-path.ts';

const SOURCES = {
  ethos: 'surfaces/cli/main.ts',
  client: 'surfaces/client/index.ts',
  openclaw: 'surfaces/openclaw/index.ts',
  pane: 'surfaces/web/vite.config.ts',
};

export const ENTRIES = Object.fromEntries(Object.entries(SOURCES).filter(([, file]) => existsSync(packagePath(file))));

/** Split into chunks, so that a command loads only the code and the libraries that it uses. */
export async function bundleCode(outdir: string): Promise<void> {
  const { pane: _pane, ...entryPoints } = ENTRIES;
  await build({
    absWorkingDir: packagePath(),
    entryPoints,
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    bundle: true,
    splitting: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
    target: 'node20',
    logLevel: 'silent',
  });
  const bin = join(outdir, 'ethos.js');
  writeFileSync(bin, readFileSync(bin, 'utf8').replace(/^(#!.*\n)?/, '#!/usr/bin/env node\n'));
  chmodSync(bin, 0o755);
}

/** The approval pane goes to `web/`, beside `ethos.js`. */
export async function bundlePane(outdir: string): Promise<void> {
  if (!ENTRIES.pane) return;
  const vite = await import('vite');
  await vite.build({
    configFile: packagePath(ENTRIES.pane),
    root: packagePath('surfaces/web'),
    logLevel: 'warn',
    build: { outDir: join(outdir, 'web'), emptyOutDir: true },
  });
}
