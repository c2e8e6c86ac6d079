// What the tests of the page share.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { explore, launch } from "./harness.mjs";

export const browser = await launch();
after(() => browser.close());

/** Runs `body` on a new page, which must throw nothing and log no error. */
export function onPage(name, words, state, body, prepare) {
  test(name, { timeout: 120_000 }, async () => {
    const opened = await explore(browser, words, state, prepare);
    try {
      await body(opened.page, opened);
      assert.deepEqual(opened.faults, []);
    } finally {
      await opened.close();
    }
  });
}

/** Waits until what `read` gives satisfies `holds`, and returns it. */
export async function until(read, holds) {
  for (let tries = 0; ; tries++) {
    const value = await read();
    if (holds(value)) return value;
    assert.ok(tries < 600, `still ${String(value).slice(0, 200)}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

export async function drag(page, locator, [fromX, fromY], [toX, toY]) {
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + fromX * width, y + fromY * height);
  await page.mouse.down();
  await page.mouse.move(x + toX * width, y + toY * height, { steps: 6 });
  await page.mouse.up();
}

export const slider = (page, name) => page.getByRole("slider", { name, exact: true });
export const mean = async (page, metric) =>
  Number(await page.locator(`.means dl:has(dt:text-is("${metric}")) dd`).textContent());

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const command = (page) => page.locator("#command").textContent();
