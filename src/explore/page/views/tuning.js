// Tuning the generator into a box of the range. What it finds holds for one box, two axes and one version.

import { Lane } from "../api.js";
import { button, fill, html, short } from "../dom.js";
import { about, getList, setting, settings, step, update } from "../state.js";

/** @typedef {import("../scatter.js").Box} Box */
/** @typedef {{metric: string, mean: number | null, n: number}} Outcome */
/** @typedef {{params: Record<string, string | number | boolean>, source: string, targets: Outcome[]}} Solution */

/** @returns {Box | null} */
export function box() {
  const [left, right, bottom, top] = getList("box").map(Number);
  if (top === undefined) return null;
  return [
    [left, right],
    [bottom, top],
  ];
}

/** @param {Solution} solution */
function choose(solution) {
  step({ ...setting(solution.params), randomize: null, point: null });
}

/** @param {Solution} solution */
function offer(solution) {
  const means = solution.targets.map(({ metric, mean }) => `${metric} ${short(mean)}`).join(", ");
  return button(`${solution.source}: ${means} in ${solution.targets[0].n} samples`, () => choose(solution));
}

/** @param {() => string[]} axes */
export function tuning(axes) {
  const lane = new Lane("Tuning");
  const outcome = html("div", { id: "tuned" });
  const ends = ["x from", "x to", "y from", "y to"].map((name) =>
    html("input", { type: "number", step: "any", required: true, "aria-label": name, placeholder: name }),
  );
  let question = "";

  function drop() {
    lane.cancel();
    fill(outcome);
  }

  /** @param {Box} wanted */
  async function tune(wanted) {
    update({ box: wanted.flat().join(",") });
    const searching = html("p", { class: "hint" }, "Searching… ", button("Cancel", drop));
    fill(outcome, searching);
    const found = await lane.ask("tune", { set: settings(), metrics: axes(), ends: wanted });
    if (!found) return searching.remove();
    const verdict = found.met
      ? "The sliders are set to the first of these:"
      : "No setting was found whose mean is in the box, so the sliders stay. The nearest:";
    fill(outcome, html("p", {}, verdict), ...found.solutions.map(offer), html("code", {}, found.command));
    if (found.met) choose(found.solutions[0]);
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const [left, right, bottom, top] = ends.map((field) => field.valueAsNumber);
    tune([
      [left, right],
      [bottom, top],
    ]);
  }

  const hint = html("p", { class: "hint" }, "Or drag a box.");
  const form = html("form", { class: "tools", onsubmit }, ...ends, html("button", {}, "Tune"), hint);
  return {
    element: html("div", {}, form, outcome),
    tune,
    leave: drop,
    update() {
      const asked = JSON.stringify([about.version, axes(), box()]);
      if (asked === question) return;
      question = asked;
      drop();
      ends.forEach((field, index) => (field.value = getList("box")[index] ?? ""));
    },
  };
}
