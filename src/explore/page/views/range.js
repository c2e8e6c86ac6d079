// The expressive range of two metrics: pick a point to see it, or drag a box to tune the generator into it.

import { Lane, showCommand } from "../api.js";
import { button, checkbox, facts, fill, html, labelled, menu, picture, SETS, short } from "../dom.js";
import { Scatter } from "../scatter.js";
import { get, getList, metric, setting, settings, update } from "../state.js";

/** @typedef {{params: Record<string, string | number | boolean>, share_meeting: number, source: string}} Solution */

/** @param {import("../state.js").About} about @returns {import("../state.js").View} */
export function rangeView(about) {
  const [points, shown, tuning] = [new Lane("Range", 250), new Lane("Level"), new Lane("Tuning")];
  const isGenerator = about.kind === "generator";
  const metrics = () => [metric(about, "x", 0), metric(about, "y", 1)];
  const scatter = new Scatter(
    (dot, isReference) => update({ point: `${Number(isReference)},${dot.row}` }),
    isGenerator ? tune : null,
  );
  const menus = ["x", "y"].map((key) =>
    menu(
      about.metrics.map(({ name }) => name),
      (name) => update({ [key]: name, box: null }),
    ),
  );
  const randomize = checkbox((on) => update({ randomize: on ? 1 : null }));
  const ends = ["x from", "x to", "y from", "y to"].map((name) =>
    html("input", { type: "number", step: "any", required: true, "aria-label": name, placeholder: name }),
  );
  const [detail, outcome, warnings] = [html("div"), html("div", { id: "tuned" }), html("p", { class: "hint" })];

  /** @param {import("../scatter.js").Box} box */
  async function tune(box) {
    update({ box: box.flat().join(",") });
    fill(
      outcome,
      html(
        "p",
        { class: "hint" },
        "Searching… ",
        button("Cancel", () => (tuning.cancel(), fill(outcome))),
      ),
    );
    const mine = outcome.firstChild;
    const found = await tuning.ask("tune", { set: settings(), metrics: metrics(), ends: box });
    if (!found) return mine?.remove();
    const choose = (/** @type {Solution} */ solution) =>
      update({ ...setting(solution.params), randomize: null, point: null });
    const offer = (/** @type {Solution} */ solution) =>
      button(`${solution.source}: ${short(100 * solution.share_meeting)}% of outputs inside`, () => choose(solution));
    const verdict = found.met
      ? "The mean is in the box with:"
      : "No setting was found whose mean is in the box. The nearest is:";
    fill(outcome, html("p", {}, verdict), ...found.solutions.map(offer), html("code", {}, found.command));
    choose(found.solutions[0]);
  }

  async function showPicked() {
    const [set, row] = getList("point").map(Number);
    const dot = (scatter.picked = scatter.sets[set]?.find((one) => one.row === row) ?? null);
    scatter.draw();
    if (!dot || (set === 0 && about.kind === "table")) {
      shown.cancel();
      return fill(detail, html("p", { class: "hint" }, dot ? `Row ${dot.id}` : "Click a point to see its level."));
    }
    const isReference = set === 1;
    const found = await shown.askIfNew("level", {
      set: isReference ? {} : { ...settings(), ...dot.set },
      seed: dot.seed,
      row,
      reference: isReference,
      reference_set: isReference ? dot.set : {},
    });
    if (!found) return;
    const params = Object.entries(found.sample.params).map(
      ([name, value]) =>
        /** @type {[string, string]} */ ([name, typeof value === "number" ? short(value) : String(value)]),
    );
    // What a point of the reference drew at random must not move the source's sliders.
    const drawn = isReference
      ? { reference: 1, reference_set: new URLSearchParams(dot.set).toString() }
      : { ...setting(dot.set), reference: null, reference_set: null };
    const open = button("Open", () => update({ ...drawn, view: "level", seed: dot.seed, row }));
    const [x, y] = metrics();
    fill(
      detail,
      picture(found.sample),
      facts([
        dot.seed === null ? ["id", dot.id] : ["seed", String(dot.seed)],
        [x, short(dot.x)],
        [y, short(dot.y)],
        ...params,
      ]),
      open,
    );
  }

  async function refresh() {
    const box = getList("box").map(Number);
    scatter.box =
      box.length === 4
        ? [
            [box[0], box[1]],
            [box[2], box[3]],
          ]
        : null;
    ends.forEach((field, index) => (field.value = String(box[index] ?? "")));
    menus.forEach((select, axis) => (select.value = metrics()[axis]));
    randomize.checked = Boolean(get("randomize"));
    showPicked();
    const request = { set: settings(), metrics: metrics(), randomize: randomize.checked };
    const found = await points.askIfNew("range", request);
    if (!found) return;
    scatter.show([found.points, found.reference ?? []], request.metrics);
    scatter.canvas.dataset.points = String(found.points.length);
    warnings.textContent = found.warnings.join(" ");
    showCommand(found.command);
    showPicked();
  }

  const key = [about.source, about.reference].map((name, index) => {
    const entry = html("span", { class: "key" }, name);
    entry.style.setProperty("--colour", SETS[index]);
    return Boolean(name && about.reference) && entry;
  });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    const [left, right, bottom, top] = ends.map((field) => field.valueAsNumber);
    tune([
      [left, right],
      [bottom, top],
    ]);
  };
  const form = html("form", { class: "box", onsubmit }, ...ends, html("button", {}, "Tune"));
  const tools = html(
    "div",
    { class: "tools" },
    labelled("x", menus[0]),
    labelled("y", menus[1]),
    isGenerator && labelled("random parameters", randomize),
    ...key,
  );
  const tuner =
    isGenerator &&
    html("div", {}, html("h2", {}, "Tune"), html("p", { class: "hint" }, "Drag a box, or type one."), form, outcome);
  const element = html(
    "div",
    { class: "split" },
    html("div", { class: "stage" }, tools, scatter.canvas, warnings),
    html("div", { class: "panel" }, tuner, html("h2", {}, "Point"), detail),
  );
  return { element, update: refresh, leave: () => [points, shown, tuning].forEach((lane) => lane.cancel()) };
}
