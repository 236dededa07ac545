import { readdirSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { spawnEthos } from '../support/run-ethos.ts';
import { scratchFolder } from '../support/scratch-folder.ts';
import { launchChromium } from './chromium.ts';
import { button } from './pane.ts';

const AT_A_TERMINAL = '--import=data:text/javascript,process.stdout.isTTY=true';

test('at a terminal the demo stays up, and prints what its pane approves', async () => {
  const temp = scratchFolder();
  const demo = spawnEthos(['demo'], { ETHOS_STATE_DIR: temp, TMPDIR: temp, NODE_OPTIONS: AT_A_TERMINAL });
  const browser = await launchChromium();
  onTestFinished(() => browser.close());

  const page = await browser.newPage();
  await page.goto((await demo.printed(/(http:\S+#\S+)\n/))[1]);
  await button(page.locator('article', { hasText: 'Office hours' }), 'Approve').click();
  await demo.printed(/│ Office hours/);
  await page.getByAltText('Downloads have risen').evaluate((image) => image.decode());
  await button(page.locator('article', { hasText: 'Shared workspaces' }), 'Approve').click();
  await demo.printed(/│ Version 0.9 is out/);

  demo.child.kill('SIGINT');
  expect((await demo.exited).code).toBe(0);
  expect(readdirSync(temp)).toEqual([]);
});
