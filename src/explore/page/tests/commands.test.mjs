// The command at the bottom of each view, run in a shell, gives the numbers that the view shows.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { short } from "../dom.js";
import { PROGRAM } from "./harness.mjs";
import { command, mean, onPage, press, slider, until } from "./page.mjs";

const WORKER = `import json, random, sys
print(json.dumps({"pcgkit": 1, "params": [{"name": "fill", "type": "float", "min": 0, "max": 1, "default": 0.3}]}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    random.seed(request["seed"])
    rows = ["".join(".#"[random.random() < request["params"]["fill"]] for _ in range(9)) for _ in range(9)]
    print(json.dumps({"id": request["id"], "rows": rows}), flush=True)
`;

/** The result of each command in the bar, once that has `sign` in it. Their files are in `run/`. */
async function run(page, folder, sign) {
  const line = await until(
    () => command(page),
    (text) => text.includes(sign),
  );
  const env = { ...process.env, PATH: `${dirname(PROGRAM)}:${process.env.PATH}` };
  return line.split(" && ").map((one) => {
    const words = `${one.replace(/ +# .*/, "")} --json --format csv --out run`;
    return JSON.parse(execFileSync("sh", ["-c", words], { cwd: folder, env, stdio: "pipe" })).result;
  });
}

async function shownFacts(page, where) {
  const [names, values] = await Promise.all(
    ["dt", "dd"].map((tag) => page.locator(`${where} ${tag}`).allTextContents()),
  );
  return Object.fromEntries(names.map((name, place) => [name, values[place]]));
}

const meansOf = (result) => Object.fromEntries(result.metrics.map((one) => [one.metric, short(one.mean)]));
const STARTED = ["cave:width=20,height=20", "--seed", "5", "--define", "rock=400*density", "--metric", "density,rock"];

onPage("Parameters, on its second page", STARTED, "set.isc=0.4&metric=dead_ends", async (page, { folder }) => {
  await run(page, folder, "--samples 12");
  await press(page, "More");
  const [result] = await run(page, folder, "--seeds");
  assert.deepEqual(await shownFacts(page, ".means"), meansOf(result));
  assert.equal(await mean(page, "rock"), Number(short(400 * result.metrics[0].mean)));
  // A slider's own command stands under it, and leaves the bar alone.
  await page.locator("[data-param=isc] .curve[title]").click();
  await page.locator("[data-param=isc] code", { hasText: "smoothness" }).waitFor();
  assert.match(await command(page), /^pcgkit measure/);
});

onPage("Level, with overlays", STARTED, "view=level&row=3&overlays=regions,axial", async (page, { folder }) => {
  const [measured, , syntax] = await run(page, folder, "syntax");
  assert.deepEqual(await shownFacts(page, ".panel"), meansOf(measured));
  assert.match(await page.locator(".panel").textContent(), new RegExp(`\\b${meansOf(measured).regions} regions?`));
  assert.equal(await page.locator(".frame .axial").count(), syntax.levels[0].axial.count);
});

onPage(
  "Range, over a reference that has settings of its own",
  ["exec:python3 gen.py", "--reference", "exec:python3 ./gen.py", "--set", "2.fill=0.8"],
  "view=range&set.fill=0.1&x=density&y=regions",
  async (page, { folder }) => {
    let drawn;
    await page.route("**/api/range", async (route) => {
      const response = await route.fetch();
      drawn = JSON.parse((await response.text()).trim().split("\n").at(-1)).result;
      await route.fulfill({ response });
    });
    await page.reload();
    await run(page, folder, "range");
    const [, ...bins] = readFileSync(join(folder, "run/range.csv"), "utf8").trim().split("\n");
    for (const bin of bins) {
      const [left, right, bottom, top, count] = bin.split(",").slice(-6).map(Number);
      const points = bin.includes("./gen.py") ? drawn.reference : drawn.points;
      // A point on an edge may count on either side.
      const within = (margin) =>
        points.filter(({ x, y }) => Math.min(x - left, right - x, y - bottom, top - y) > margin).length;
      assert.ok(within(1e-9) <= count && count <= within(-1e-9), bin);
    }
    assert.ok(bins.length > 10 && drawn.reference.every(({ x }) => x > 0.55) && drawn.points.every(({ x }) => x < 0.3));
  },
  (folder) => writeFileSync(join(folder, "gen.py"), WORKER),
);

onPage(
  "Changes",
  ["exec:python3 gen.py"],
  "view=changes",
  async (page, { folder }) => {
    await press(page, "Pin this version as before");
    await until(
      () => command(page),
      (text) => text.includes("diff"),
    );
    await slider(page, "fill").fill("70");
    const [result] = await run(page, folder, "fill=0.35");
    assert.equal(await page.locator("#finding").textContent(), result.finding);
    for (const { metric, mean_old: before, mean_new: now } of result.metrics) {
      const cells = await page.locator(`#moves tr:has(th:text-is("${metric}")) td`).allTextContents();
      assert.deepEqual(cells.slice(0, 2), [short(before), short(now)]);
    }
    assert.equal(await page.locator("#moves tbody tr").count(), result.metrics.length);
  },
  (folder) => writeFileSync(join(folder, "gen.py"), WORKER),
);

onPage("Adjectives, in both modes", [], "view=adjectives&set.isc=0.1", async (page, { folder }) => {
  const [described] = await run(page, folder, "describe");
  assert.equal(await page.locator("#description").textContent(), described.description);
  await press(page, "Label and train");
  await run(page, folder, "--replay");
  const seed = (await page.locator("#labelled img").getAttribute("alt")).replace("seed ", "");
  assert.match(readFileSync(join(folder, `run/${seed}.txt`), "utf8"), /^[#.\n]+$/);
});

onPage("World, after a restart", ["--world", "island"], "view=world", async (page, { folder }) => {
  await page.getByText("Generation 0").waitFor();
  await page.getByLabel("seed").fill("4");
  await press(page, "Restart");
  await press(page, "Step 10");
  await run(page, folder, "--generations 10");
  const [header, ...rows] = readFileSync(join(folder, "run/populate-settlements.csv"), "utf8").trim().split("\n");
  const fitnesses = rows.map((row) => Number(row.split(",")[header.split(",").indexOf("fitness")]));
  const fitness = fitnesses.reduce((sum, one) => sum + one) / rows.length;
  assert.equal(await page.locator("#generation").textContent(), `Generation 10, mean fitness ${fitness.toFixed(3)}`);
});
