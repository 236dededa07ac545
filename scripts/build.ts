import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { packagePath } from '../shared/package-path.ts';
import { bundleClientPackage, bundleCode, bundlePane, bundlePlugin } from './bundle.ts';

const outdir = packagePath('dist');
rmSync(outdir, { recursive: true, force: true });
await Promise.all([bundleCode(outdir), bundlePane(outdir), bundlePlugin(outdir)]);
execFileSync('tsc', ['--project', packagePath('tsconfig.types.json')], { stdio: 'inherit' });
await bundleClientPackage(outdir);
