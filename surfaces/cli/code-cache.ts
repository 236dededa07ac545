// Loads the built command's chunks with V8's code cache, since compiling them is much of the time that a short command
// takes. Node 22 can do this itself (`module.enableCompileCache`), and Node 20 cannot.
//
// A chunk's cache is a file beside it, so only someone who could change the code can change the cache. A run that
// cannot write there compiles the chunks anew, unless `ethos precompile` was run by someone who can.
import { readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

const OPENING = Buffer.from('(function (exports, require, module, __filename, __dirname) {');
const CLOSING = Buffer.from('\n})');

/** Joined as bytes: joined strings would be copied once more, and bring on a garbage collection. */
const sourceOf = (file: string) => Buffer.concat([OPENING, readFileSync(file), CLOSING]);

const cacheOf = (file: string) => `${file}.${process.version}-${process.platform}-${process.arch}.cache`;

/** V8 checks its own version and flags, but of the source only the length. So a cache starts with a copy of the source. */
function readCache(file: string, source: Buffer): Buffer | undefined {
  try {
    const cache = readFileSync(cacheOf(file));
    return source.equals(cache.subarray(0, source.length)) ? cache.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

/** The file appears whole or not at all, whatever else runs and even after a power cut. */
function writeCache(file: string, source: Buffer, script: Script): void {
  const staged = `${cacheOf(file)}.${Math.random().toString(36).slice(2)}`;
  try {
    writeFileSync(staged, source, { flag: 'wx', mode: 0o644 });
    writeFileSync(staged, script.createCachedData(), { flag: 'a', flush: true });
    renameSync(staged, cacheOf(file));
  } finally {
    rmSync(staged, { force: true });
  }
}

/** Writes the cache of every chunk in the folder, without running any. Returns how many there are. */
export async function precompile(folder: string): Promise<number> {
  const { setFlagsFromString } = await import('node:v8');
  const files = readdirSync(folder).flatMap((name) => (name.endsWith('.cjs') ? `${folder}/${name}` : []));
  for (const filename of files) {
    const source = sourceOf(filename);
    // V8 would leave each function until its first call. The flag goes back first, since a cache records the flags.
    setFlagsFromString('--no-lazy');
    const script = new Script(source.toString(), { filename });
    setFlagsFromString('--lazy');
    writeCache(filename, source, script);
  }
  return files.length;
}

/** A `require` for the CommonJS files of one folder, which name each other as `./name`. The rest go to `requireOther`. */
export function cachingRequire(folder: string, requireOther: (id: string) => unknown): (id: string) => unknown {
  const modules = new Map<string, { exports: unknown }>();
  const unsaved: Parameters<typeof writeCache>[] = [];
  // By then a script also holds the functions that were compiled when they were first called.
  process.once('exit', () => {
    try {
      for (const chunk of unsaved) writeCache(...chunk);
    } catch {
      // A read-only folder or a full disk only makes the next run slower.
    }
  });

  return function load(id: string): unknown {
    if (!id.startsWith('./')) return requireOther(id);
    const loaded = modules.get(id);
    if (loaded) return loaded.exports;
    const filename = folder + id.slice(1);
    const source = sourceOf(filename);
    const cachedData = readCache(filename, source);
    const script = new Script(source.toString(), { filename, cachedData });
    if (!cachedData || script.cachedDataRejected) unsaved.push([filename, source, script]);
    const module = { exports: {} };
    modules.set(id, module);
    try {
      script.runInThisContext()(module.exports, load, module, filename, folder);
    } catch (error) {
      // As in Node, the next `require` tries again, and does not get half of the exports.
      modules.delete(id);
      throw error;
    }
    return module.exports;
  };
}
