import { OutboxError } from '../../shared/errors.ts';
import type { Routes } from './context.ts';

export const healthRoutes: Routes = (app, { store, config }) => {
  app.get('/healthz', async () => ({ ok: true }));

  app.get('/readyz', async () => {
    await store.now();
    // No key is needed here, so the file and its fault are left to `ethos status`.
    if (config.current().problems.some((problem) => !problem.bot))
      throw new OutboxError('CONFIG_BROKEN', 'A config file is broken. `ethos status` names it.');
    return { ok: true };
  });
};
