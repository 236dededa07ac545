// The config's schema loads zod on first use, with a `require` that the bundler cannot follow. Left like that, a gateway
// would hold all of the installed zod beside the bundled parts. So that call is pointed at a chunk of the bundled ones.
import { readdirSync, readFileSync } from 'node:fs';
import type { Plugin } from 'rolldown';
import { z } from 'zod';
import { packagePath } from '../shared/package-path.ts';

const CALL = "createRequire(import.meta.url)('zod')";
const CHUNK = 'config-zod.cjs';
const SOURCE = '\0config-zod';

/** The members of `z` that the config's schema and the platforms' credentials name. */
function usedParts(): string[] {
  const folders = [packagePath('shared', 'config'), packagePath('shared', 'platforms')];
  const files = folders.flatMap((folder) => readdirSync(folder).map((name) => `${folder}/${name}`));
  const code = files
    .filter((file) => file.endsWith('.ts'))
    .map((file) => readFileSync(file, 'utf8'))
    .join('\n');
  return [...new Set(code.match(/(?<=\bz\s*\.)\w+/g))].filter((name) => name in z);
}

export const configZod: Plugin = {
  name: 'config-zod',
  buildStart() {
    this.emitFile({ type: 'chunk', id: SOURCE, fileName: `chunks/${CHUNK}` });
  },
  resolveId: (id) => (id === SOURCE ? id : id === CHUNK ? { id: `./${CHUNK}`, external: true } : undefined),
  load(id) {
    if (id !== SOURCE) return undefined;
    const parts = usedParts().map((name) => `${name}: zod.${name}`);
    return `import * as zod from 'zod'; export const z = { ${parts.join(', ')} };`;
  },
  transform: {
    filter: { id: '**/shared/config/schema.ts' },
    handler(code) {
      if (!code.includes(CALL)) this.error(`The config's schema no longer has ${CALL}. Review or drop this plugin.`);
      return code.replace(CALL, `require('${CHUNK}')`);
    },
  },
};
