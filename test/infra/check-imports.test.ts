import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { packagePath } from '../../shared/package-path.ts';
import { scratchFolder } from '../support/scratch-folder.ts';

function check(files) {
  const args = ['--import', 'tsx', 'scripts/check-imports.ts', scratchFolder(files)];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: packagePath(), encoding: 'utf8' });
  return { status, breaches: stderr.split('\n').filter(Boolean) };
}

test('imports that point down pass', () => {
  const files = {
    'surfaces/client/index.ts': "import '../../shared/model/item.ts';",
    'surfaces/web/app.tsx': "import type { Item } from '../../shared/model/item.ts'; export const app = <p />;",
    'workers/send.ts': "import 'grammy'; import '../queues/lane.ts';",
    'queues/lane.ts': "import 'bullmq'; // import 'grammy';",
    'shared/model/item.ts': "import 'zod'; import 'node:crypto';",
  };
  expect(check(files)).toEqual({ status: 0, breaches: [] });
});

test('each import that a layer may not make fails the check, however it is written', () => {
  const files = {
    'infra/rules.ts': "import '../shared/model/life-cycle.ts';",
    'queues/lazy.ts': "await import('../workers/send.ts');",
    'queues/sdk.ts': "import type { Message } from 'grammy/types';",
    'shared/inline.ts': "export type Lane = import('../queues/lane.ts').Lane;",
    'shared/network.ts': "import { get } from 'node:https';",
    'shared/redis.ts': "export * from 'ioredis';",
    'surfaces/keys.ts': "import { Redis } from 'ioredis';",
    'workers/routes.ts': "import 'fastify';",
    'workers/tested.ts': "export { standIn } from '../test/stand-in.ts';",
  };
  const { status, breaches } = check(files);
  expect(status).toBe(1);
  expect(breaches.map((line) => line.split(' ')[0])).toEqual(Object.keys(files));
});

test('the client may not reach the queues through another file', () => {
  const files = {
    'surfaces/client/index.ts': "import '../http/routes.ts';",
    'surfaces/http/routes.ts': "import '../../queues/outbox.ts';",
  };
  expect(check(files)).toEqual({
    status: 1,
    breaches: [expect.stringContaining('surfaces/client/index.ts > surfaces/http/routes.ts > queues/outbox.ts')],
  });
});

test('an import circle fails the check, even one of types, and two ways to one file do not', () => {
  const files = {
    'shared/a.ts': "import './b.ts'; import './c.ts';",
    'shared/b.ts': "import './c.ts';",
    'shared/c.ts': '',
    'workers/a.ts': "import './b.ts';",
    'workers/b.ts': "await import('./c.ts');",
    'workers/c.ts': "import type { B } from './b.ts'; export type { B } from './b.ts';",
  };
  expect(check(files)).toEqual({
    status: 1,
    breaches: ['workers/b.ts > workers/c.ts > workers/b.ts: files must not import each other in a circle'],
  });
});
