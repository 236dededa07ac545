import { cpSync, mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { packagePath } from '../../shared/package-path.ts';

const COPIED = ['package.json', 'tsconfig.json', 'shared', 'queues', 'workers', 'infra', 'surfaces', 'test/chaos'];

/** These roles reach their platforms through the run's own files. */
const SWAPS = Object.entries({ publisher: 'tripwire', cards: 'scaled-pace' }).map(([role, ours]) => ({
  file: `workers/${role}/index.ts`,
  text: '../platforms/open-adapter.ts',
  becomes: `../../test/chaos/${ours}.ts`,
}));

/** Inside the checkout, so that the build finds the libraries. */
export function runFolder() {
  mkdirSync(packagePath('.build'), { recursive: true });
  return mkdtempSync(packagePath('.build', 'chaos-'));
}

/** The file's source with the patch applied. */
export function patched({ file, text, becomes }, source = readFileSync(packagePath(file), 'utf8')) {
  const pieces = source.split(text);
  if (pieces.length !== 2) throw new Error(`The chaos run patches ${file}, which must hold this exactly once: ${text}`);
  return pieces.join(becomes);
}

/** Builds the gateway from a copy of the source, without `guard` if there is one. Returns the file to run. */
export async function buildGateway(folder, guard) {
  for (const path of COPIED) cpSync(packagePath(path), join(folder, path), { recursive: true });
  for (const patch of SWAPS.concat(guard ?? [])) {
    const file = join(folder, patch.file);
    writeFileSync(file, patched(patch, readFileSync(file, 'utf8')));
  }
  await build({
    cwd: folder,
    input: join(folder, 'test/chaos/gateway-entry.ts'),
    platform: 'node',
    external: /^[^./]/,
    output: { dir: join(folder, 'built') },
  });
  return join(folder, 'built/gateway-entry.js');
}
