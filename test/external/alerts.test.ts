import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from '../../shared/package-path.ts';
import { startWorld } from '../support/world.ts';

const RULES = packagePath('infra', 'alerts.yml');
const PAGE = readFileSync(packagePath('docs', 'operations.md'), 'utf8');

function promtool(args, input) {
  const { status, stdout, stderr, error } = spawnSync('promtool', args, { input, encoding: 'utf8' });
  expect(status, `${error ?? ''}${stdout}${stderr}`).toBe(0);
}

test('the alert rules are valid, and fire when they should', () => {
  promtool(['check', 'rules', '--lint-fatal', RULES]);
  promtool(['test', 'rules', packagePath('infra', 'alerts.test.yml')]);
});

test('the metrics page passes promtool, and has every series that the rules and the docs name', async () => {
  const world = await startWorld({ roles: ['api', 'publisher'] });
  await world.until(await world.approved(), 'sent');
  const headers = { authorization: `Bearer ${await world.key('admin')}` };
  const metrics = await (await fetch(`${world.url}/metrics`, { headers })).text();
  promtool(['check', 'metrics'], metrics);
  for (const name of (readFileSync(RULES, 'utf8') + PAGE).match(/ethos_outbox_\w+/g)) {
    expect(metrics).toMatch(new RegExp(`^(# TYPE )?${name}[ {]`, 'm'));
  }
});
