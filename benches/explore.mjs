// From a slider's move to the frame that shows the new caves, in headless Chromium, while the curves and the
// highlighting are recomputed as usual. The arguments are those of `pcgkit explore`.

import { explore, launch } from "../src/explore/page/tests/harness.mjs";

const MOVES = 40;

const browser = await launch();
const { page, close } = await explore(browser, process.argv.slice(2));
await page.locator(".samples img").first().waitFor();

/** Runs in the page. @param {number} position @returns {Promise<number>} */
function timeMove(position) {
  const grid = /** @type {HTMLElement} */ (document.querySelector(".samples"));
  const slider = /** @type {HTMLInputElement} */ (document.querySelector("[data-param=isc] input[type=range]"));
  const start = performance.now();
  return new Promise((resolve) => {
    new MutationObserver(async (_, observer) => {
      observer.disconnect();
      await Promise.all([...grid.querySelectorAll("img")].map((image) => image.decode()));
      // A task queued from a frame's callback runs once that frame is painted.
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }).observe(grid, { childList: true });
    slider.valueAsNumber = position;
    slider.dispatchEvent(new Event("input"));
  });
}

const times = [];
for (let move = 0; move < MOVES; move++) {
  times.push(await page.evaluate(timeMove, 20 + move));
  // Pauses of all lengths catch the page at every stage of its other work.
  await page.waitForTimeout((move * 37) % 300);
}
times.sort((a, b) => a - b);
console.log(JSON.stringify({ seconds: times[MOVES / 2] / 1000 }));
await close();
await browser.close();
