import { expect, onTestFinished, test } from 'vitest';
import { launchChromium } from './chromium.ts';
import { button } from './pane.ts';

test("a test's click reaches its button once, though the button moves or is locked under the press", async () => {
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ hasTouch: true });
  const move = "aim.style.marginTop = '200px'";
  const lock = "aim.ariaDisabled = 'true'; setTimeout(() => (aim.ariaDisabled = 'false'), 200)";
  for (const [gesture, underThePress] of [
    ['click', move],
    ['click', lock],
    ['tap', ''],
  ]) {
    await page.goto('about:blank');
    await page.setContent(`<button id="aim">Aim</button><script>
      var clicks = [];
      onclick = ({ target }) => clicks.push([target.id, target.ariaDisabled === 'true']);
      addEventListener('mousedown', () => { ${underThePress} }, { once: true });
    </script>`);
    await button(page, 'Aim')[gesture]();
    expect(await page.evaluate('clicks'), underThePress).toEqual([['aim', false]]);
  }
});
