// Loads the built command's chunks with V8's code cache, since compiling them is much of the time that a short command
// takes. Node 22 can do this itself (`module.enableCompileCache`), and Node 20 cannot.
//
// A chunk's cache is a file beside it, so only someone who could change the code can change the cache. Where that
// folder cannot be written, the chunks are compiled on every run.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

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
    const source = readFileSync(filename);
    const cachedData = readCache(filename, source);
    const wrapped = `(function (exports, require, module, __filename, __dirname) {${source}\n})`;
    const script = new Script(wrapped, { filename, cachedData });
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
