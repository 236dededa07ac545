import { chmodSync, copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { type BuildOptions, build } from 'rolldown';
import { packagePath, VERSION } from '../shared/package-path.ts';
import { configZod } from './config-zod.ts';
import { fastSpreads } from './fast-spreads.ts';
import { quickStart } from './quick-start.ts';

/** Nearly every command or gateway loads these. One file loads several times faster than a hundred, and holds only what is used. */
const BUILT_IN = ['commander', 'diff', 'ioredis', 'lossless-json', 'zod'];

/** ES modules that have only a default export, for which a CommonJS bundle would get the whole module instead. */
const DEFAULT_ONLY = ['markdown-it-cjk-friendly'];

/**
 * Most commands need these, and would otherwise read them from some sixty small chunks. Each chunk takes the files that
 * it names and all that they import, except what a chunk above it has.
 */
const SHARED_CHUNKS = [
  { name: 'commander', test: /node_modules\/commander\/|shared\/package-path\.ts/ },
  {
    name: 'common',
    test: /surfaces\/cli\/(item-view|reach|arguments|several)\.ts|shared\/(api\/pages|api\/routes|proxy|certificate)\.ts/,
  },
  { name: 'ioredis', test: /node_modules\/ioredis\// },
  { name: 'store', test: /gateway\/open-outbox\.ts|redis\/embedded-store\.ts|queues\/(api|reading)\.ts/ },
];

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

/**
 * The command is CommonJS, which Node starts sooner, in chunks, so that each command loads only what it uses.
 * `ethos.cjs` is only the launcher, which runs the chunks through V8's code cache.
 */
export async function bundleCode(outdir: string): Promise<void> {
  await Promise.all([
    bundle(
      outdir,
      { input: 'surfaces/cli/launcher.ts' },
      { format: 'cjs', entryFileNames: 'ethos.cjs', banner: '#!/usr/bin/env node' },
    ),
    bundle(
      outdir,
      {
        input: 'surfaces/cli/main.ts',
        external: installedExcept([...BUILT_IN, ...DEFAULT_ONLY]),
        plugins: [quickStart, configZod, fastSpreads],
        // A file in a shared chunk may also be imported on first use.
        checks: { ineffectiveDynamicImport: false },
      },
      {
        format: 'cjs',
        entryFileNames: 'chunks/[name].cjs',
        chunkFileNames: 'chunks/[name].cjs',
        dynamicImportInCjs: false,
        // One character beyond ASCII makes Node decode the whole file slowly, and keep it at twice the size.
        minify: { compress: false, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
        codeSplitting: { groups: SHARED_CHUNKS },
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

/** Each library that the client's types name, and where its own declarations start. */
const TYPE_ENTRIES: Record<string, string> = {
  zod: 'zod/v4/classic/index.js',
  'zod/v4/core': 'zod/v4/core/index.js',
  'lossless-json': 'lossless-json/lib/types/index.js',
};

const declarationsIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((file) => /(?<!\.test)\.d\.ts$/.test(file));

/** Copies the declarations, with those of the libraries that they import, and points the imports at the copies. */
function copyTypes(from: string, to: string): void {
  const libraries = join(to, 'libraries');
  for (const library of ['zod/v4', 'lossless-json/lib/types']) {
    const source = packagePath('node_modules', library);
    for (const file of declarationsIn(source)) cpSync(join(source, file), join(libraries, library, file));
  }
  for (const file of declarationsIn(from)) {
    const copy = join(to, file);
    const text = readFileSync(join(from, file), 'utf8').replace(/(?<=from ['"]|import\(['"])[^'"]+/g, (name) =>
      TYPE_ENTRIES[name] ? relative(dirname(copy), join(libraries, TYPE_ENTRIES[name])) : name,
    );
    mkdirSync(dirname(copy), { recursive: true });
    writeFileSync(copy, text);
  }
}

/** The client also goes to `client/`, as a package with no dependencies. It needs the declarations in `types/`. */
export async function bundleClientPackage(outdir: string): Promise<void> {
  const folder = join(outdir, 'client');
  await bundle(folder, { input: 'surfaces/client/index.ts' }, { chunkFileNames: 'chunks/[name].js' });
  copyTypes(join(outdir, 'types'), join(folder, 'types'));
  copyFileSync(packagePath('LICENSE'), join(folder, 'LICENSE'));
  const { license, engines } = JSON.parse(readFileSync(packagePath('package.json'), 'utf8'));
  const manifest = {
    name: 'ethos-outbox-client',
    version: VERSION,
    description: "The client of ethos-outbox, for an agent's own process",
    license,
    type: 'module',
    engines,
    exports: { types: './types/surfaces/client/index.d.ts', default: './index.js' },
  };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest, null, 2));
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
