// No answer outlives its question, and none of the user's work is lost.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PROGRAM } from "./harness.mjs";
import { command, onPage, press, slider, until } from "./page.mjs";

const valueOf = async (page, name) => Number(await page.getByLabel(`${name}, value`).inputValue());

async function tune(page, ends) {
  for (const [place, name] of ["x from", "x to", "y from", "y to"].entries()) {
    await page.getByPlaceholder(name).fill(String(ends[place]));
  }
  await press(page, "Tune");
}

onPage("a picked point has the values of its picture", ["cave:width=16,height=16"], "view=range", async (page) => {
  await page.locator("canvas[data-points]").click();
  await page.locator(".panel img").waitFor();
  await page.route("**/api/range", () => {});
  await slider(page, "isc").press("End");
  await page.locator('.panel dt:text-is("density") + dd:text-is("1")').waitFor();
});

onPage(
  "a failed tune leaves the sliders, and Back undoes a tune or Reset",
  ["cave:width=16,height=16"],
  "view=range&set.isc=0.2",
  async (page) => {
    await tune(page, [0.98, 1, 5, 6]);
    await page.getByText("so the sliders stay").waitFor();
    await page.getByText("which is outside the box").waitFor();
    assert.equal(await valueOf(page, "isc"), 0.2);
    await page.locator("main select").last().selectOption("regions");
    assert.equal(await page.locator("#tuned").textContent(), "");

    await tune(page, [0.85, 0.95, 0, 50]);
    await page.getByText("The sliders are set").waitFor();
    await page.goBack();
    await until(
      () => valueOf(page, "isc"),
      (isc) => isc === 0.2,
    );
    await press(page, "Reset");
    assert.equal(await valueOf(page, "isc"), 0.3);
    await page.goBack();
    await until(
      () => valueOf(page, "isc"),
      (isc) => isc === 0.2,
    );
  },
);

onPage(
  "a long level is shown whole, and a reference ends",
  ["platformer", "--reference", "real"],
  "view=level&reference=1",
  async (page) => {
    await until(
      () => page.locator(".frame svg svg").count(),
      (rows) => rows > 1,
    );
    const parts = await page
      .locator(".frame svg svg")
      .evaluateAll((all) => all.map((part) => part.viewBox.baseVal.width));
    assert.ok(
      parts.reduce((sum, width) => sum + width) >=
        Number(await page.locator(".frame image").first().getAttribute("width")),
    );
    await press(page, "Next");
    assert.ok(await page.getByRole("button", { name: "Next" }).isDisabled());
  },
  (cwd) => execFileSync(PROGRAM, ["generate", "platformer", "--samples", "2", "--out", "real", "-q"], { cwd }),
);

/** Every third level has a wall between the start and the exit. */
const WALLED = `import json, sys
legend = {"#": ["solid"], ".": ["passable"], "S": ["passable", "start"], "E": ["passable", "exit"]}
print(json.dumps({"pcgkit": 1, "legend": legend}), flush=True)
for line in sys.stdin:
    request = json.loads(line)
    print(json.dumps({"id": request["id"], "rows": ["S.E" if request["seed"] % 3 else "S#E"]}), flush=True)
`;

onPage(
  "levels that cannot be won stand out",
  ["exec:python3 gen.py", "--game", "dungeon", "--metric", "density"],
  "",
  async (page) => {
    await page.locator(".samples .lost").first().waitFor();
    for (const card of await page.locator(".samples button").allInnerTexts()) {
      assert.equal(card.includes("cannot be won"), Number(card.match(/(\d+)/)[1]) % 3 === 0);
    }
    await page.locator(".samples .lost").first().click();
    await page.locator(".verdict", { hasText: /exit/ }).waitFor();
  },
  (folder) => writeFileSync(join(folder, "gen.py"), WALLED),
);

onPage(
  "undo shows the sample that was labelled, and none comes twice",
  [],
  "view=adjectives&mode=label",
  async (page, { folder }) => {
    const shown = () => page.locator("#labelled img").getAttribute("alt");
    const other = (earlier) => until(shown, (seed) => seed !== earlier);
    const labelled = (count) => page.locator("#label-count", { hasText: new RegExp(`^${count} labelled`) }).waitFor();
    const first = await shown();
    await page.getByLabel("Words", { exact: true }).fill("open, dark, wet");
    for (const key of ["Enter", "2", "2", "Enter"]) await page.keyboard.press(key);
    await labelled(1);
    const second = await shown();
    await press(page, "Skip");
    const third = await other(second);
    await press(page, "Undo");
    await labelled(0);
    assert.equal(await shown(), first);
    assert.deepEqual(await page.locator(".chips button").allTextContents(), ["1open", "2very dark", "3wet"]);
    for (const key of ["3", "Enter"]) await page.keyboard.press(key);
    await labelled(1);
    assert.equal(await shown(), third);
    for (const key of ["1", "Enter"]) await page.keyboard.press(key);
    await labelled(2);

    await page.reload();
    await labelled(2);
    assert.equal(await shown(), second);
    assert.equal(await page.getByLabel("Words", { exact: true }).inputValue(), "open, dark, wet");
    await press(page, "Skip");
    assert.ok(![first, third].includes(await other(second)));
    assert.match(readFileSync(join(folder, "labels.csv"), "utf8"), /"very dark, wet"\n.*,open\n$/);
  },
);

onPage(
  "words keep to the sliders, and their ticks go when a slider moves",
  ["--param", "isc=0.35..0.45,itr"],
  "view=adjectives&set.width=30",
  async (page) => {
    assert.equal(await valueOf(page, "isc"), 0.35);
    await page.getByLabel("Description").fill("very open");
    await page.keyboard.press("Enter");
    await page.getByText("Asked for").waitFor();
    const isc = await valueOf(page, "isc");
    assert.ok(isc >= 0.35 && isc <= 0.45 && (await valueOf(page, "width")) === 30 && (await valueOf(page, "dl")) === 2);
    await slider(page, "dl").press("End");
    assert.equal(await page.locator("#fit").textContent(), "");
  },
);

onPage(
  "a world's raids are drawn, a click moves nothing, and a draft is not lost",
  ["--world", "fantasy"],
  "view=world",
  async (page, { folder }) => {
    await press(page, "Step 10");
    await page.getByText("Generation 10").waitFor();
    assert.equal(
      await page
        .locator(".relation.hostile")
        .first()
        .evaluate((line) => getComputedStyle(line).stroke),
      "rgb(213, 94, 0)",
    );

    const town = page.locator(".settlement").first();
    const place = await town.getAttribute("transform");
    const { x, y, width, height } = await town.boundingBox();
    await page.mouse.move(x + width / 2 - 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 - 1, y + height / 2);
    await page.mouse.up();
    assert.equal(await town.getAttribute("transform"), place);
    const selected = await page.locator("#settlement h2").textContent();
    await page.keyboard.press("Tab");
    assert.equal(await page.locator("#settlement h2").textContent(), selected);

    const draft = `# Mine.\n${await page.getByLabel("Design").inputValue()}`;
    await page.getByLabel("Design").fill(draft);
    await press(page, "Range");
    await press(page, "World");
    await until(
      () => command(page),
      (text) => text.includes("populate"),
    );
    assert.equal(await page.getByLabel("Design").inputValue(), draft);
    let asked = "";
    page.once("dialog", (dialog) => ((asked = dialog.message()), dialog.dismiss()));
    await press(page, "Restart");
    assert.match(asked, /unsaved/);
    await press(page, "Save");
    await page.getByText("Saved in").waitFor();
    assert.equal(readFileSync(join(folder, "populate-design.toml"), "utf8"), draft);
    await press(page, "Restart");
    await page.getByText("Generation 0").waitFor();
    assert.equal(await page.getByLabel("Design").inputValue(), draft);
    assert.match(await command(page), /populate-design\.toml/);
  },
);
