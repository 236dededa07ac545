import { chmodSync, copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { packagePath, packageVersion } from '../shared/package-path.ts';

const SOURCES = {
  ethos: 'surfaces/cli/main.ts',
  client: 'surfaces/client/index.ts',
  pane: 'surfaces/web/vite.config.ts',
};

export const ENTRIES = Object.fromEntries(Object.entries(SOURCES).filter(([, file]) => existsSync(packagePath(file))));

const FOR_NODE = {
  absWorkingDir: packagePath(),
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  logLevel: 'silent',
} as const;

/** Split into chunks, so that a command loads only the code and the libraries that it uses. */
export async function bundleCode(outdir: string): Promise<void> {
  const { pane: _pane, ...entryPoints } = ENTRIES;
  await build({
    ...FOR_NODE,
    entryPoints,
    outdir,
    chunkNames: 'chunks/[name]-[hash]',
    splitting: true,
    packages: 'external',
  });
  const bin = join(outdir, 'ethos.js');
  writeFileSync(bin, readFileSync(bin, 'utf8').replace(/^(#!.*\n)?/, '#!/usr/bin/env node\n'));
  chmodSync(bin, 0o755);
}

/**
 * The OpenClaw plugin goes to `openclaw/`, as a package with no dependencies. OpenClaw checks every dependency of a
 * plugin's package, and carries on without the plugin, so with no gate, if it finds fault with one.
 */
export async function bundlePlugin(outdir: string): Promise<string> {
  const folder = join(outdir, 'openclaw');
  await build({ ...FOR_NODE, entryPoints: ['surfaces/openclaw/index.ts'], outdir: folder });
  const about = { name: 'ethos-outbox-openclaw', version: packageVersion(), type: 'module' };
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...about, openclaw: { extensions: ['./index.js'] } }));
  copyFileSync(packagePath('surfaces/openclaw/openclaw.plugin.json'), join(folder, 'openclaw.plugin.json'));
  copyFileSync(packagePath('node_modules/zod/LICENSE'), join(folder, 'LICENSE.zod'));
  return folder;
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
