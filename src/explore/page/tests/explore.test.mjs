import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { explore } from "./harness.mjs";
import { browser, drag, mean, onPage, slider, until } from "./page.mjs";

onPage("a slider redraws the samples, lights up what it affects, and is kept in the address", [], "", async (page) => {
  const picture = () => page.locator(".samples img").first().getAttribute("src");
  const lit = async (name) => Number(await page.locator(`[data-param=${name}] b`).getAttribute("data-lit"));
  const [before, density] = [await picture(), await mean(page, "density")];
  await drag(page, slider(page, "itr"), [0.4, 0.5], [0, 0.5]);
  await until(
    () => page.locator("#command").textContent(),
    (command) => command.includes("cave:itr=0"),
  );
  assert.notEqual(await picture(), before);
  assert.ok(density > 0.4 && Math.abs((await mean(page, "density")) - 0.3) < 0.02);
  await until(
    () => lit("bl"),
    (strength) => strength > 0.3,
  );
  assert.equal(await lit("itr"), 0);
  await until(
    () => page.url(),
    (url) => url.endsWith("#set.itr=0"),
  );
  await page.reload();
  assert.equal(await slider(page, "itr").inputValue(), "0");
});

onPage("a smoothed slider moves its metric evenly, and follows the other parameters", [], "", async (page) => {
  await page.getByLabel("Smooth isc").check();
  await page.locator("[data-param=isc] .segment").waitFor();
  for (const [position, expected] of [
    [50, 0.265],
    [150, 0.755],
  ]) {
    await slider(page, "isc").fill(String(position));
    await until(
      () => mean(page, "density"),
      (density) => Math.abs(density - expected) < 0.04,
    );
  }
  await slider(page, "itr").press("Home");
  await until(
    () => page.locator("[data-param=isc] .curve").getAttribute("title"),
    (text) => text.includes("from 0 to 1 as isc goes from 0 to 1"),
  );
  await slider(page, "itr").press("End");
  await page.getByLabel("Curves of").selectOption("regions");
  await page.getByText("smoothed: rising, then falling").waitFor();
  assert.equal(await page.locator("[data-param=isc] .segment").count(), 2);
});

onPage(
  "a point shows its level, and a dragged box tunes the generator into it",
  [],
  "view=range&randomize=1",
  async (page) => {
    const canvas = page.locator("canvas[data-points]");
    await canvas.click();
    await page.locator(".panel img").waitFor();
    await page.locator(".panel h2", { hasText: "seed" }).waitFor();
    await drag(page, canvas, [0.55, 0.5], [0.68, 0.68]);
    await page.getByText("which is in the box").waitFor();
    await page.getByText("The sliders are set").waitFor();
    const ends = await Promise.all(
      ["x from", "x to", "y from", "y to"].map(async (name) => Number(await page.getByPlaceholder(name).inputValue())),
    );
    await page.getByRole("button", { name: "Parameters", exact: true }).click();
    const [density, openness] = [await mean(page, "density"), await mean(page, "openness")];
    assert.ok(ends[0] > 0.52 && density > ends[0] - 0.04 && density < ends[1] + 0.04, `${density} ${ends}`);
    assert.ok(openness > ends[2] - 0.04 && openness < ends[3] + 0.04, `${openness} ${ends}`);
  },
);

onPage("a level takes its overlays", ["bsp:width=70,height=70"], "view=level", async (page) => {
  const picture = () => page.locator(".frame image").getAttribute("href");
  const plain = await picture();
  for (const name of ["path", "visibility", "axial lines", "spawn points"])
    await page.getByLabel(name, { exact: true }).check();
  for (const mark of ["path", "axial", "spawn"])
    await page.locator(`.frame .${mark}`).first().waitFor({ state: "attached" });
  assert.notEqual(await picture(), plain);
});

onPage("a voice plays", ["voice", "--samples", "1"], "view=level", async (page) => {
  await until(
    () => page.locator("audio").evaluate((audio) => audio.duration),
    (seconds) => seconds > 0.2,
  );
});

onPage(
  "labels made by keyboard train a model that generates from words",
  ["cave:itr=0,dl=2,bl=4"],
  "view=adjectives&mode=label",
  async (page, { folder }) => {
    await page.getByLabel("Words", { exact: true }).fill("heavy");
    await page.keyboard.press("Enter");
    for (let done = 0; done < 24; done++) {
      await page.locator("#label-count", { hasText: new RegExp(`^${done} labelled`) }).waitFor();
      const isc = Number((await page.locator("#command").textContent()).match(/isc=([\d.]+)/)[1]);
      for (const key of isc > 0.5 ? "11" : "111") await page.keyboard.press(key);
      await page.keyboard.press("Enter");
    }
    await page.getByText("24 labelled").waitFor();
    assert.equal(readFileSync(join(folder, "labels.csv"), "utf8").match(/(very|not) heavy\n/g).length, 24);
    await page.getByRole("button", { name: "Train", exact: true }).click();
    await page.getByRole("button", { name: "Generate from words" }).click();
    await page.getByLabel("Description").fill("very heavy");
    await page.keyboard.press("Enter");
    await until(
      async () => Number(await page.getByLabel("isc, value").inputValue()),
      (isc) => isc > 0.5,
    );
    await page.locator("#description", { hasText: "heavy" }).waitFor();
    await slider(page, "isc").fill("30");
    await page.getByText("Nothing stands out").waitFor();
  },
);

onPage(
  "a dragged settlement changes its fitness at once, and a pin holds it",
  [],
  "view=world",
  async (page, { folder }) => {
    await page.getByRole("button", { name: "Step 10" }).click();
    await page.getByText("Generation 10").waitFor();
    const [town, heading] = [page.locator(".settlement").last(), page.locator("#settlement h2")];
    await town.focus();
    const before = await heading.textContent();
    await town.hover();
    await page.mouse.down();
    await page.locator(".map").hover({ position: { x: 120, y: 200 }, force: true });
    await until(
      () => heading.textContent(),
      (text) => text !== before,
    );
    await page.mouse.up();
    await page.keyboard.press("p");
    await town.locator("rect").waitFor();
    const place = await town.getAttribute("transform");
    await page.getByRole("button", { name: "Step 10" }).click();
    await page.getByText("Generation 20").waitFor();
    assert.equal(await town.getAttribute("transform"), place);

    const design = await page.getByLabel("Design").inputValue();
    await page.getByLabel("Design").fill("[nonsense");
    await page.getByRole("button", { name: "Apply design" }).click();
    await page.locator("#errors", { hasText: "the design" }).waitFor();
    await page.getByRole("button", { name: "Characters" }).click();
    await page.locator("#people summary").first().waitFor();
    await page.getByLabel("Design").fill(design);
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText("Saved in").waitFor();
    assert.equal(JSON.parse(readFileSync(join(folder, "populate-state.json"), "utf8")).generation, 20);
  },
);

onPage("a worker's names and errors appear as text", [`exec:node ${resolve("tests/worker.mjs")}`], "", async (page) => {
  await page.locator(".means").getByText("<i>tall</i>").waitFor();
  await slider(page, "fill").press("End");
  await page.locator("#errors", { hasText: "<b>too full</b>" }).waitFor();
  assert.equal(await page.locator("#errors div b, main i, aside i").count(), 0);
});

test("another site cannot use the server, even with its address", async () => {
  const { page, url, close } = await explore(browser, []);
  const other = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  await once(other, "listening");
  try {
    assert.equal((await page.goto(new URL("/", url).href)).status(), 403);
    await page.goto(`http://127.0.0.1:${other.address().port}/`);
    const answer = page.waitForResponse(`${url}api/about`);
    await page.evaluate(
      (address) => fetch(address, { method: "POST", mode: "no-cors", body: "{}" }).catch(() => {}),
      `${url}api/about`,
    );
    assert.equal((await answer).status(), 403);
  } finally {
    other.close();
    await close();
  }
});

onPage("a dungeon shows its key, and a large one its verdict", ["dungeon:decoys=1,loops=0"], "", async (page) => {
  assert.match(await page.locator(".tile-key").first().getAttribute("alt"), /start.*route.*fatal move/);
  await page.locator(".samples button[title*='no way to win']").first().click();
  assert.match(await page.locator(".verdict").textContent(), /^It can be won in \d+ moves, but opening the lock at/);
});
