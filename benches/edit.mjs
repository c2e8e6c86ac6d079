// From saving the Python starter to the frame that shows the new code's levels, in headless Chromium. The arguments are
// those of `pcgkit explore`.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { explore, launch, PROGRAM } from "../src/explore/page/tests/harness.mjs";

const SAVES = 11;

const browser = await launch();
const { page, folder, close } = await explore(browser, process.argv.slice(2), "", (cwd) => {
  execFileSync(PROGRAM, ["init", "."], { cwd });
});
const file = join(folder, "generator.py");
const starter = readFileSync(file, "utf8");
const first = page.locator(".samples img").first();

/** Runs in the page. @param {string | null} old @returns {boolean} */
function showsOther(old) {
  const image = /** @type {HTMLImageElement} */ (document.querySelector(".samples img"));
  return image.src !== old && image.complete;
}

const times = [];
for (let save = 1; save <= SAVES; save++) {
  const old = await first.getAttribute("src");
  // Pauses of all lengths catch the page at every stage of its other work.
  await page.waitForTimeout((save * 370) % 1500);
  const start = performance.now();
  writeFileSync(file, starter.replace("rng.random() < fill", `rng.random() < fill + ${save / 100}`));
  await page.waitForFunction(showsOther, old);
  times.push(performance.now() - start);
}
times.sort((a, b) => a - b);
console.log(JSON.stringify({ seconds: times[(SAVES - 1) / 2] / 1000 }));
await close();
await browser.close();
