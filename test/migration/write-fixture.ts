// Has release 0.1.0 write format-1/*.jsonl anew: npx tsx test/migration/write-fixture.ts
import { execFileSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkOutRelease } from './release.ts';

const folder = mkdtempSync(join(tmpdir(), 'ethos-release-'));
try {
  checkOutRelease(folder);
  cpSync(join(import.meta.dirname, 'setting.ts'), join(folder, 'test/migration/setting.ts'));
  cpSync(join(import.meta.dirname, 'scenario.ts'), join(folder, 'test/migration/scenario.test.ts'));
  execFileSync('npx', ['vitest', 'run', '--project', 'default', 'test/migration'], {
    cwd: folder,
    env: { ...process.env, FIXTURE_FOLDER: join(import.meta.dirname, 'format-1') },
    stdio: 'inherit',
  });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
