import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/** The path of a file that ships in the package, whether this code runs from its source or from a build. */
export function packagePath(...segments: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('ethos-outbox/package.json')), ...segments);
}

export function packageVersion(): string {
  return createRequire(import.meta.url)('ethos-outbox/package.json').version;
}
