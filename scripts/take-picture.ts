// Retakes the README's picture of the pane: the first draft of `ethos demo`, with a scripted reviewer.
// After `npm run build`, run `npx tsx scripts/take-picture.ts`. It needs Chromium, and looks best with the font Inter.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { startModel } from '../infra/stand-ins/model.ts';
import { packagePath } from '../shared/package-path.ts';
import { launchChromium } from '../test/web/chromium.ts';

const WIDTH = 1100;
const MARGIN = 10;
/** The demo stays up only at a terminal. */
const AS_TERMINAL = 'data:text/javascript,process.stdout.isTTY=true';

async function loginLinkIn(output: Readable): Promise<string> {
  for await (const line of createInterface({ input: output })) {
    if (line.includes('/login#')) return line.trim();
  }
  throw new Error('The demo ended without printing a link to the pane.');
}

async function takePicture(link: string): Promise<void> {
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: WIDTH, height: 2000 }, deviceScaleFactor: 1.5 });
    await page.goto(link);
    const card = page.getByRole('article').filter({ hasText: 'Version 0.9 is out' });
    await card.getByText('Example News').waitFor();
    await card.locator('.primary[aria-disabled=false]').waitFor();
    await card.getByText('PASS').waitFor();
    const box = await card.boundingBox();
    if (!box) throw new Error("The demo's announcement is not on the page.");
    const clip = { x: 0, y: 0, width: WIDTH, height: box.y + box.height + MARGIN };
    await page.screenshot({ path: packagePath('docs', 'images', 'pane.png'), clip });
  } finally {
    await browser.close();
  }
}

// The demo reviews with the model that the user's state directory names, so give it one that names a stand-in.
const model = await startModel(() => 'PASS');
const stateDir = mkdtempSync(join(tmpdir(), 'ethos-picture-'));
writeFileSync(join(stateDir, 'config.yaml'), `provider: ollama\nmodel: scripted\nbaseUrl: ${model.url}\n`);
const demo = spawn(process.execPath, ['--import', AS_TERMINAL, packagePath('dist', 'ethos.cjs'), 'demo'], {
  env: { ...process.env, ETHOS_STATE_DIR: stateDir },
  stdio: ['ignore', 'pipe', 'inherit'],
});
const ended = once(demo, 'exit');
try {
  await takePicture(await loginLinkIn(demo.stdout));
} finally {
  demo.kill();
  await ended;
  await model.close();
  rmSync(stateDir, { recursive: true });
}
