import { chmodSync, copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build } from 'rolldown';
import { packagePath, VERSION } from '../shared/package-path.ts';

/** Nearly every command loads these, and one file loads several times faster than their hundred. */
const BUILT_IN = ['commander', 'ioredis', 'lossless-json'];

/** Writes a bundle, and beside it the licence of each library that it holds. */
async function bundle(dir: string, options: Omit<BuildOptions, 'output'>, output: BuildOptions['output'] = {}) {
  const built = await build({
    cwd: packagePath(),
    platform: 'node',
    ...options,
    output: { dir, comments: false, ...output },
  });
  const modules = built.output.flatMap((chunk) => (chunk.type === 'chunk' ? chunk.moduleIds : []));
  const libraries = new Set(modules.flatMap((id) => /^\/.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? []));
  const licences = [...libraries].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const texts = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
    return [`${name} ${version} (${license})`, ...texts.map((file) => readFileSync(join(folder, file), 'utf8'))].join(
      '\n\n',
    );
  });
  if (licences.length > 0) writeFileSync(join(dir, 'THIRD-PARTY-LICENSES.txt'), licences.join('\n\n'));
}

function installedExcept(builtIn: string[]) {
  const { dependencies } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  const names = Object.keys(dependencies).filter((name) => !builtIn.includes(name));
  return (id: string) => names.some((name) => id === name || id.startsWith(`${name}/`));
}

/** The command is CommonJS, which Node starts sooner, in chunks, so that each command loads only what it uses. */
export async function bundleCode(outdir: string): Promise<void> {
  await Promise.all([
    bundle(
      outdir,
      { input: { ethos: 'surfaces/cli/main.ts' }, external: installedExcept(BUILT_IN) },
      {
        format: 'cjs',
        entryFileNames: '[name].cjs',
        chunkFileNames: 'chunks/[name].cjs',
        dynamicImportInCjs: false,
        banner: ({ isEntry }) => (isEntry ? '#!/usr/bin/env node' : ''),
      },
    ),
    bundle(
      outdir,
      { input: { client: 'surfaces/client/index.ts' }, external: installedExcept([]) },
      { chunkFileNames: 'chunks/[name].js' },
    ),
  ]);
  chmodSync(join(outdir, 'ethos.cjs'), 0o755);
}

/**
 * The OpenClaw plugin goes to `openclaw/`, as a package with no dependencies. OpenClaw checks every dependency of a
 * plugin's package, and carries on without the plugin, so with no gate, if it finds fault with one.
 */
export async function bundlePlugin(outdir: string): Promise<string> {
  const folder = join(outdir, 'openclaw');
  await bundle(folder, { input: 'surfaces/openclaw/index.ts' }, { codeSplitting: false });
  const about = { name: 'ethos-outbox-openclaw', version: VERSION, type: 'module' };
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ ...about, openclaw: { extensions: ['./index.js'] } }));
  copyFileSync(packagePath('surfaces/openclaw/openclaw.plugin.json'), join(folder, 'openclaw.plugin.json'));
  return folder;
}

/** The approval pane goes to `web/`, beside the command. */
export async function bundlePane(outdir: string): Promise<void> {
  const vite = await import('vite');
  await vite.build({
    configFile: packagePath('surfaces/web/vite.config.ts'),
    root: packagePath('surfaces/web'),
    logLevel: 'warn',
    build: { outDir: join(outdir, 'web'), emptyOutDir: true, license: { fileName: 'THIRD-PARTY-LICENSES.txt' } },
  });
}
