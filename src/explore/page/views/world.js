// A population to step, edit, redesign and save. The world itself lives in the server.

import { Queue, showCommand } from "../api.js";
import { bar, button, facts, fill, html, labelled, menu } from "../dom.js";
import { get, update } from "../state.js";
import { WorldMap } from "./map.js";

/** @typedef {{id: number, district: string, count: number, relations: string[]}} Character */

const AS_STARTED = "as started";

/** @param {import("../state.js").About} about @returns {import("../state.js").View} */
export function worldView(about) {
  const queue = new Queue("World");
  /** @type {import("./map.js").Settlement[]} */
  let settlements = [];
  /** The latest place of a drag that the server has not had yet. @type {object | null} */
  let unsentMove = null;
  let [isOpen, isMoving] = [false, false];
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
  const design = html("textarea", { spellcheck: "false", wrap: "off", "aria-label": "Design" });
  const [presets, prototypes] = [menu([AS_STARTED, ...about.presets], () => {}), menu([], () => {})];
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

  /** @param {object} action */
  async function act(action) {
    const found = await queue.ask("world", action);
    if (!found) return;
    if (found.stage) showStage(found.stage, found.world.seed);
    settlements = found.world.settlements;
    const mean = settlements.reduce((sum, one) => sum + one.fitness, 0) / settlements.length;
    status.textContent =
      `Generation ${found.world.generation}` + (settlements.length > 0 ? `, mean fitness ${mean.toFixed(3)}` : "");
    fill(notes, ...found.notes.slice(0, 5).map((/** @type {string} */ note) => html("p", { class: "note" }, note)));
    showPeople(found.people);
    showCommand(found.command);
    draw();
  }

  /** @param {import("./map.js").Stage} stage @param {number} worldSeed */
  function showStage(stage, worldSeed) {
    map.setStage(stage);
    [design.value, seed.value] = [stage.design, String(worldSeed)];
    fill(prototypes, ...stage.prototypes.map((name) => html("option", { value: name }, name)));
    const entries = stage.districts.map(({ name, colour }) => {
      const entry = html("span", { class: "key" }, name);
      entry.style.setProperty("--colour", `rgb(${colour})`);
      return entry;
    });
    fill(
      key,
      ...entries,
      ...["positive", "neutral", "negative"].map((attitude) =>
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
    if (!one)
      return fill(
        detail,
        html(
          "p",
          { class: "hint" },
          "Drag a settlement. Or reach one with Tab, move it with the arrows and pin it with P.",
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

  const restart = () =>
    act({
      action: "restart",
      preset: presets.value === AS_STARTED ? null : presets.value,
      seed: seed.valueAsNumber || 0,
    });
  const steps = [1, 10, 50].map((generations) =>
    button(`Step ${generations}`, () => act({ action: "step", generations })),
  );
  const tools = html(
    "div",
    { class: "tools" },
    ...steps,
    button("Save", () => act({ action: "save" }), { class: "primary" }),
    status,
  );
  const editor = html(
    "div",
    { class: "panel design" },
    html("div", { class: "tools" }, presets, labelled("seed", seed), button("Restart", restart)),
    design,
    html(
      "div",
      { class: "tools" },
      button("Apply design", () => act({ action: "design", text: design.value })),
    ),
  );
  const adding = html(
    "div",
    { class: "tools" },
    labelled("New", prototypes),
    button("Add", () => act({ action: "add", prototype: prototypes.value })),
  );
  const panel = html("div", { class: "panel" }, detail, actions, notes, people, adding);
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
      if (isOpen) return draw();
      isOpen = true;
      return act({ action: "show" });
    },
    leave: () => (isOpen = false),
  };
}
