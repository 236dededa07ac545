import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { packagePath } from '../shared/package-path.ts';
import { bundleCode, bundlePane, ENTRIES } from './bundle.ts';

const outdir = packagePath('dist');
rmSync(outdir, { recursive: true, force: true });
await Promise.all([bundleCode(outdir), bundlePane(outdir)]);
if (ENTRIES.client) execFileSync('tsc', ['--project', packagePath('tsconfig.types.json')], { stdio: 'inherit' });
