// A state directory remembers its kind of store. Otherwise a shell that lacks REDIS_URL would start an empty
// embedded store, and `ethos pause` would report success while the fleet went on posting.
import { chmodSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { OutboxError } from '../../shared/errors.ts';
import { variable } from './variables.ts';

export type StoreKind = 'embedded' | 'external';

const NOTE = 'This state directory keeps to one kind of store. The name of this file says which.\n';

/** An empty or half-written file still says all it has to, since the kind is in its name. */
const markerOf = (folder: string, kind: StoreKind) => join(folder, `${kind}-store`);

export function kindNamedBy(env: NodeJS.ProcessEnv): StoreKind {
  return variable(env, 'REDIS_URL') || variable(env, 'REDIS_SENTINELS') ? 'external' : 'embedded';
}

export function refuseOtherKind(folder: string, wanted: StoreKind): void {
  if (!existsSync(markerOf(folder, wanted === 'embedded' ? 'external' : 'embedded'))) return;
  const [problem, before, after] =
    wanted === 'embedded'
      ? ['uses an external Redis, but REDIS_URL is not set. Set it', 'with', 'without']
      : ['uses its embedded store, but REDIS_URL is set. Unset it', 'without', 'with'];
  throw new OutboxError(
    'CONFIG_BROKEN',
    `Nothing was sent: this state directory ${problem}. To move to the other store instead, stop every ethos ` +
      `process, run "ethos outbox export" ${before} REDIS_URL, rename ${folder}, ` +
      `and run "ethos outbox import" ${after} REDIS_URL.`,
  );
}

export function rememberKind(folder: string, kind: StoreKind): void {
  if (!existsSync(markerOf(folder, kind))) writeFileSync(markerOf(folder, kind), NOTE);
}

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  chmodSync(folder, 0o700);
}
