// The built `ethos.cjs`. The command itself, main.ts, is in `chunks/` beside it.
import { cachingRequire } from './code-cache.ts';

cachingRequire(`${import.meta.dirname}/chunks`, require)('./main.cjs');
