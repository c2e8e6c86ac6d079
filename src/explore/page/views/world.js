// A population to step, edit, redesign and save. The world itself lives in the server.

import { Queue, showCommand } from "../api.js";
import { bar, button, facts, fill, html, labelled, menu, offerIn } from "../dom.js";
import { about, get, update } from "../state.js";
import { DesignEditor } from "./design.js";
import { WorldMap } from "./map.js";

/** @typedef {{id: number, district: string, count: number, relations: string[]}} Character */

const THIS_DESIGN = "this design";

/** @returns {import("../state.js").View} */
export function worldView() {
  const queue = new Queue("World");
  /** @type {import("./map.js").Settlement[]} */
  let settlements = [];
  /** The latest place of a drag that the server has not had yet. @type {object | null} */
  let unsentMove = null;
  let isOpen = false;
  let isMoving = false;
  let isUnsaved = false;
  const selected = () => settlements.find((one) => String(one.id) === get("settlement"));
  const pin = (/** @type {number} */ id) =>
    act({ action: "pin", id, pinned: !settlements.find((one) => one.id === id)?.pinned });
  const map = new WorldMap((id) => update({ settlement: id }), move, pin);
  const [status, key, notes] = [
    html("b", { id: "generation" }),
    html("div", { class: "tools" }),
    html("div", { id: "world-notes" }),
  ];
  const [detail, people] = [html("div", { id: "settlement" }), html("div", { id: "people" })];
  const draft = html("p", { class: "hint", hidden: true }, "Not applied yet.");
  const design = new DesignEditor(() => (draft.hidden = !design.hasDraft));
  const presets = menu([], () => {});
  const prototypes = menu([], () => {});
  const chosen = menu([], (id) => update({ settlement: id }));
  chosen.ariaLabel = "Settlement";
  const stop = button("Stop", () => queue.lane.cancel(), { hidden: true });
  presets.ariaLabel = "World";
  const seed = html("input", { type: "number", min: 0, value: 0 });
  const pinButton = button("Pin", () => pin(selected()?.id ?? -1));
  const actions = html(
    "div",
    { class: "tools" },
    pinButton,
    button("Characters", () => act({ action: "characters", id: selected()?.id })),
    button("Remove", () => act({ action: "remove", id: selected()?.id })),
  );

  /** @param {number} id @param {number} x @param {number} y */
  async function move(id, x, y) {
    unsentMove = { action: "move", id, x, y };
    if (isMoving) return;
    for (isMoving = true; unsentMove;) {
      const latest = unsentMove;
      unsentMove = null;
      await act(latest);
    }
    isMoving = false;
  }

  /** Returns whether it was done. @param {object} action @param {boolean} [dropsDraft] */
  async function act(action, dropsDraft = false) {
    const found = await queue.ask("world", action);
    if (!found) return false;
    if (found.stage) {
      showStage(found.stage, found.world.seed);
      design.take(found.stage.design, dropsDraft);
      draft.hidden = !design.hasDraft;
    }
    isUnsaved = found.unsaved;
    settlements = found.world.settlements;
    const mean = settlements.reduce((sum, one) => sum + one.fitness, 0) / settlements.length;
    status.textContent =
      `Generation ${found.world.generation}` + (settlements.length > 0 ? `, mean fitness ${mean.toFixed(3)}` : "");
    fill(notes, ...found.notes.map((/** @type {string} */ note) => html("p", { class: "note" }, note)));
    showPeople(found.people);
    if (isOpen) showCommand(found.command);
    draw();
    return true;
  }

  /** @param {import("./map.js").Stage} stage @param {number} worldSeed */
  function showStage(stage, worldSeed) {
    map.setStage(stage);
    seed.value = String(worldSeed);
    fill(prototypes, ...stage.prototypes.map((name) => html("option", { value: name }, name)));
    const entries = stage.districts.map(({ name, colour }) => {
      const entry = html("span", { class: "key" }, name);
      entry.style.setProperty("--colour", `rgb(${colour})`);
      return entry;
    });
    fill(
      key,
      ...entries,
      ...["friendly", "neutral", "hostile"].map((attitude) =>
        html("span", { class: `key line ${attitude}` }, attitude),
      ),
    );
  }

  /** @param {{total: number, relations: number, characters: Character[]} | null} found */
  function showPeople(found) {
    const character = (/** @type {Character} */ one) => {
      const summary = html("summary", {}, `${one.id}, ${one.district}: ${one.count} relations`);
      return html("details", {}, summary, ...one.relations.map((text) => html("p", { class: "hint" }, text)));
    };
    const total =
      found &&
      html(
        "p",
        { class: "hint" },
        `The world has ${found.total} characters and ${found.relations} relations. Some who live here:`,
      );
    fill(people, total, ...(found?.characters.map(character) ?? []));
  }

  function draw() {
    const one = selected();
    map.draw(settlements, one?.id ?? -1);
    actions.hidden = !one;
    if (
      chosen.length !== settlements.length ||
      settlements.some(({ name }, place) => chosen.options[place].text !== name)
    ) {
      fill(chosen, ...settlements.map(({ id, name }) => html("option", { value: id }, name)));
    }
    chosen.value = String(one?.id ?? "");
    if (!one)
      return fill(
        detail,
        html(
          "p",
          { class: "hint" },
          "Drag a settlement. Or choose one here, reach it with Tab, move it with the arrows and pin it with P.",
        ),
      );
    pinButton.textContent = one.pinned ? "Unpin" : "Pin";
    const terms = Object.entries(one.terms).map(
      ([name, value]) => /** @type {[string, HTMLElement]} */ ([name.replace("_", " "), bar(value)]),
    );
    const relations = one.relations.map(
      ({ kind, to }) => `${kind} with ${settlements.find((other) => other.id === to)?.name}`,
    );
    const texts = [one.why.join("; "), relations.join(", ")].map((text) => html("p", { class: "hint" }, text));
    return fill(detail, html("h2", {}, `${one.name}: fitness ${one.fitness.toFixed(3)}`), facts(terms), ...texts);
  }

  const applyDesign = () => act({ action: "design", text: design.text });

  async function save() {
    if (!design.hasDraft || (await applyDesign())) act({ action: "save" });
  }

  async function restart() {
    const preset = presets.value === THIS_DESIGN ? null : presets.value;
    const lost = [
      isUnsaved && "this world's unsaved steps and edits",
      preset && design.hasDraft && "the edited design",
    ];
    if (lost.some(Boolean) && !confirm(`Restart, and lose ${lost.filter(Boolean).join(" and ")}?`)) return;
    if (await act({ action: "restart", preset, seed: seed.valueAsNumber || 0 }, preset !== null)) {
      presets.value = THIS_DESIGN;
    }
  }

  /** @param {number} generations */
  async function evolve(generations) {
    const slow = setTimeout(() => (stop.hidden = false), 500);
    await act({ action: "step", generations });
    clearTimeout(slow);
    stop.hidden = true;
  }

  const steps = [1, 10, 50].map((generations) => button(`Step ${generations}`, () => evolve(generations)));
  const tools = html("div", { class: "tools" }, ...steps, stop, button("Save", save, { class: "primary" }), status);
  const editor = html(
    "div",
    { class: "panel design" },
    html("div", { class: "tools" }, presets, labelled("seed", seed), button("Restart", restart)),
    design.element,
    html("div", { class: "tools" }, button("Apply design", applyDesign), draft),
  );
  const adding = html(
    "div",
    { class: "tools" },
    labelled("New", prototypes),
    button("Add", () => act({ action: "add", prototype: prototypes.value })),
  );
  const panel = html(
    "div",
    { class: "panel" },
    notes,
    adding,
    html("div", { class: "tools" }, chosen),
    actions,
    detail,
    people,
  );
  return {
    element: html(
      "div",
      { class: "split world" },
      editor,
      html("div", { class: "stage" }, tools, map.element, key),
      panel,
    ),
    update() {
      fill(people);
      offerIn(presets, [THIS_DESIGN, ...about.presets], presets.value || THIS_DESIGN);
      if (isOpen) return draw();
      isOpen = true;
      return act({ action: "show" });
    },
    leave: () => (isOpen = false),
  };
}
