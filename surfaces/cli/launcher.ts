// The built `ethos.cjs`. The command itself, main.ts, is in `chunks/` beside it.
import { cachingRequire } from './code-cache.ts';

const chunks = `${import.meta.dirname}/chunks`;

// A gateway starts once and runs for long, so it is better off without the megabyte that the cache takes.
// `precompile` writes caches of its own, which those of its run must not replace.
const UNCACHED = ['gateway', 'boot', 'serve', 'precompile'];

if (process.argv.some((word) => UNCACHED.includes(word))) require(`${chunks}/main.cjs`);
else cachingRequire(chunks, require)('./main.cjs');
