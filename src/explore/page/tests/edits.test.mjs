// The page beside an editor.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { browser, mean, onPage, press, slider, until } from "./page.mjs";

const FILL = '{"name": "fill", "type": "int", "min": 0, "max": 8, "default": 2}';
const SOURCE = "exec:python3 gen.py";

/** One row of ten tiles, of which `rock` are solid. */
function generator(rock, params = FILL, top = "") {
  return `import json, sys
${top}
print(json.dumps({"pcgkit": 1, "params": [${params}]}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    p = request["params"]
    rock = ${rock}
    print(json.dumps({"id": request["id"], "rows": ["#" * rock + "." * (10 - rock)]}), flush=True)
`;
}

const save = (folder, text, name = "gen.py") => writeFileSync(join(folder, name), text);
const start = (folder) => save(folder, generator('p["fill"]'));
const densityIs = (page, wanted) =>
  until(
    () => mean(page, "density"),
    (density) => density === wanted,
  );
const version = async (page) => Number(await page.locator("body").getAttribute("data-version"));
const isOld = async (page) => (await page.locator(".old .samples").count()) === 1;

/** Waits until the present version's samples are kept, which follows a slider's move. */
async function moveTo(page, value) {
  await slider(page, "fill").fill(String(value));
  await page.locator(`[data-kept="fill=${value}"]`).waitFor({ state: "attached" });
}

onPage(
  "an edit, a broken one and its repair each show",
  [SOURCE],
  "",
  async (page, { folder, url }) => {
    await densityIs(page, 0.2);
    await moveTo(page, 4);
    await densityIs(page, 0.4);

    // As editors save: another file takes its place.
    save(folder, generator('p["fill"] + 1'), ".draft");
    renameSync(join(folder, ".draft"), join(folder, "gen.py"));
    await densityIs(page, 0.5);
    assert.equal(await slider(page, "fill").inputValue(), "4");
    await page.locator("#edit", { hasText: "gen.py" }).waitFor();

    save(folder, generator("p[["));
    await page.locator("#errors", { hasText: "SyntaxError" }).waitFor();
    assert.match(await page.locator("#errors pre").textContent(), /gen\.py", line \d/);
    assert.ok(await isOld(page));
    assert.equal(await mean(page, "density"), 0.5);
    const asked = [];
    page.on("request", (request) => request.url().endsWith("status") || asked.push(request.url()));
    await slider(page, "fill").fill("5");
    await page.waitForTimeout(500);
    assert.deepEqual(asked, []);

    save(folder, generator('p["door"] if p["fill"] > 2 else 1'));
    await page.locator("#errors", { hasText: "All 12 samples failed. crash: KeyError: 'door' (gen.py:7)" }).waitFor();
    assert.match(await page.locator("#errors pre").textContent(), /Traceback/);
    assert.ok(await isOld(page));

    const extra = '{"name": "extra", "type": "int", "min": 0, "max": 2, "default": 2}';
    save(folder, generator('p["fill"] + p["extra"]', `${FILL}, ${extra}`));
    await densityIs(page, 0.7);
    await slider(page, "extra").waitFor();
    assert.ok(!(await isOld(page)));
    assert.equal(await page.locator("#errors").textContent(), "");

    save(folder, generator('p["extra"]', extra));
    await densityIs(page, 0.2);
    assert.equal(await slider(page, "fill").count(), 0);
    const later = await browser.newPage();
    await later.goto(url);
    await densityIs(later, 0.2);
    await later.close();
  },
  start,
);

onPage(
  "code that hangs at its start does not hold up the next save",
  [SOURCE],
  "",
  async (page, { folder }) => {
    await densityIs(page, 0.2);
    save(folder, generator("1", FILL, "import time; time.sleep(600)"));
    await page.getByText("Starting gen.py").waitFor();
    await page.waitForTimeout(300);
    save(folder, generator("9"));
    await densityIs(page, 0.9);
  },
  start,
);

onPage(
  "the range stops asking code that fails",
  [SOURCE],
  "view=range&set.fill=5",
  async (page, { folder }) => {
    await page.locator("canvas[data-points]").waitFor();
    save(folder, generator('1 // (p["fill"] - 5) * 0'));
    await page.locator("#errors", { hasText: /so this was stopped[^]*ZeroDivisionError/ }).waitFor();
    await page.locator(".old canvas").waitFor();
    await until(
      () => page.locator("#work").textContent(),
      (work) => work === "",
    );
  },
  start,
);

onPage(
  "before and after follow the edits, unless a version is pinned",
  [SOURCE, "--watch", "."],
  "view=changes",
  async (page, { folder }) => {
    const densities = () => page.locator('#moves tr:has(th:text-is("density")) td').allTextContents();
    const shows = (...cells) => until(densities, (found) => String(found.slice(0, 3)) === String(cells));
    await moveTo(page, 3);
    save(folder, generator('p["fill"] + 1'));
    await shows("0.3", "0.4", "+0.1");
    assert.match(await page.locator(".example").first().textContent(), /1 tile changed/);
    assert.equal(await page.locator(".example").first().locator("img").count(), 3);

    await press(page, "Pin this version as before");
    await shows("0.4", "0.4", "0");
    for (const more of [2, 3]) {
      save(folder, generator(`p["fill"] + ${more}`));
      await shows("0.4", `0.${3 + more}`, `+0.${more - 1}`);
    }
    // The samples of "before" were saved in the folder that is watched.
    assert.equal(readFileSync(join(folder, "before/0.txt"), "utf8"), "####......\n");
    await page.waitForTimeout(500);
    assert.equal(await version(page), 4);
    await press(page, "Reload");
    await until(
      () => version(page),
      (number) => number === 5,
    );
  },
  start,
);

onPage(
  "an imported file, the legend and pcgkit.toml are followed",
  ["mine", "--watch", "lib", "--legend", "legend.json"],
  "",
  async (page, { folder }) => {
    await densityIs(page, 0.1);
    save(folder, "ROCK = 1 + 2", "lib/rules.py");
    await densityIs(page, 0.3);
    save(folder, '{"tiles": {".": ["solid"], "#": ["passable", "gem"]}}', "legend.json");
    await densityIs(page, 0.7);
    save(folder, `[sources.mine]\nsource = "${SOURCE}"\n[metrics.twice]\nformula = "2 * density"\n`, "pcgkit.toml");
    await page.getByLabel("Curves of").selectOption("twice");
    await until(
      () => mean(page, "twice"),
      (value) => value === 1.4,
    );
    await page.getByLabel("Curves of").selectOption("count:gem");
    await until(
      () => mean(page, "count:gem"),
      (value) => value === 3,
    );
  },
  (folder) => {
    mkdirSync(join(folder, "lib"));
    save(folder, "ROCK = 1", "lib/rules.py");
    save(folder, generator("ROCK", FILL, "from lib.rules import ROCK"));
    save(folder, '{"tiles": {"#": ["solid"], ".": ["passable"]}}', "legend.json");
    save(folder, `[sources.mine]\nsource = "${SOURCE}"\n`, "pcgkit.toml");
  },
);

onPage(
  "a corpus's folder is followed",
  ["maps"],
  "",
  async (page, { folder }) => {
    await densityIs(page, 0.25);
    save(folder, "##\n#.\n", "maps/b.txt");
    await densityIs(page, 0.5);
  },
  (folder) => {
    mkdirSync(join(folder, "maps"));
    save(folder, "#.\n..\n", "maps/a.txt");
  },
);
