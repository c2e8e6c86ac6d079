// The expressive range of two metrics: pick a point to see it, or drag a box to tune the generator into it.

import { Lane, showCommand } from "../api.js";
import { button, checkbox, facts, fill, html, labelled, menu, offerIn, picture, SETS, short } from "../dom.js";
import { Scatter } from "../scatter.js";
import { about, get, getList, metric, setting, settings, step, update } from "../state.js";
import { box, tuning } from "./tuning.js";

const axes = () => [metric("x", 0), metric("y", 1)];
const isGenerator = () => about.kind === "generator";

/** Of the points that are drawn, so that it is true of whatever the sliders say. @param {Scatter} scatter */
function meanInWords({ sets: [dots = []], names, box: wanted }) {
  if (dots.length === 0) return "";
  const means = [dots.map((dot) => dot.x), dots.map((dot) => dot.y)].map(
    (values) => values.reduce((sum, value) => sum + value) / values.length,
  );
  const text = `The mean of these ${dots.length} points is ${names[0]} ${short(means[0])}, ${names[1]} ${short(means[1])}`;
  if (!wanted) return `${text}.`;
  const isInside = means.every((mean, axis) => wanted[axis][0] <= mean && mean <= wanted[axis][1]);
  return `${text}, which is ${isInside ? "in" : "outside"} the box.`;
}

/** @returns {import("../state.js").View} */
export function rangeView() {
  const tuner = tuning(axes);
  const scatter = new Scatter(
    (dot, isReference) => update({ point: `${Number(isReference)},${dot.row}` }),
    (wanted) => (isGenerator() ? tuner.tune(wanted) : update({ box: wanted.flat().join(",") })),
  );
  const menus = ["x", "y"].map((key) => menu([], (name) => update({ [key]: name, box: null })));
  const randomize = checkbox((on) => update({ randomize: on ? 1 : null }));
  const randomizing = labelled("random parameters", randomize);
  const key = html("span", { class: "keys" });
  const mean = html("p", { id: "mean" });
  const warnings = html("div", { class: "remarks" });
  const detail = html("div");
  const plot = html("div", { class: "stage" }, warnings, scatter.canvas, mean);
  const points = new Lane("Range", { patience: 250, shows: [plot] });
  const picked = new Lane("Level", { shows: [detail] });

  async function showPicked() {
    const [set, row] = getList("point").map(Number);
    const dot = scatter.sets[set]?.find((one) => one.row === row) ?? null;
    scatter.picked = dot;
    scatter.draw();
    const isReference = set === 1;
    if (!dot || (isReference ? about.reference_count === 0 : about.kind === "table")) {
      picked.cancel();
      picked.markOld(false);
      return fill(detail, html("p", { class: "hint" }, dot ? `Row ${dot.id}` : "Click a point to see its level."));
    }
    const metrics = axes();
    const found = await picked.askIfNew("level", {
      set: isReference ? {} : { ...settings(), ...dot.set },
      seed: dot.seed,
      row,
      reference: isReference,
      reference_set: isReference ? dot.set : {},
      metrics,
    });
    if (!found) return;
    /** @type {import("../dom.js").Sample} */
    const sample = found.sample;
    /** @type {[string, string][]} */
    const rows = [...new Set(metrics)].map((name) => [name, short(sample.metrics[name])]);
    for (const [name, value] of Object.entries(sample.params)) {
      rows.push([name, typeof value === "number" ? short(value) : String(value)]);
    }
    // What a point of the reference drew at random must not move the source's sliders.
    const drawn = isReference
      ? { reference: 1, reference_set: new URLSearchParams(dot.set).toString() }
      : { ...setting(dot.set), reference: null, reference_set: null };
    const open = button("Open", () => step({ ...drawn, view: "level", seed: dot.seed, row }));
    const title = html("h2", { class: "grow" }, dot.seed === null ? dot.id : `seed ${dot.seed}`);
    return fill(detail, html("div", { class: "tools" }, title, open), picture(sample), facts(rows));
  }

  function showControls() {
    const names = about.metrics.map(({ name }) => name);
    menus.forEach((select, axis) => offerIn(select, names, axes()[axis]));
    randomize.checked = isGenerator() && Boolean(get("randomize"));
    randomizing.hidden = !isGenerator();
    tuner.element.hidden = !isGenerator();
    tuner.update();
    const entries = (about.reference ? [about.source, about.reference] : []).map((name, index) => {
      const entry = html("span", { class: "key" }, name);
      entry.style.setProperty("--colour", SETS[index]);
      return entry;
    });
    fill(key, ...entries);
  }

  async function refresh() {
    showControls();
    scatter.box = box();
    const isSamePlane = scatter.names.join() === axes().join();
    mean.textContent = isSamePlane ? meanInWords(scatter) : "";
    showPicked();
    const request = { set: settings(), metrics: axes(), randomize: randomize.checked };
    const found = await points.askIfNew("range", request);
    if (!found) return;
    scatter.show([found.points, found.reference ?? []], request.metrics);
    scatter.canvas.dataset.points = String(found.points.length);
    mean.textContent = meanInWords(scatter);
    fill(warnings, ...found.warnings.map((/** @type {string} */ text) => html("p", { class: "note" }, text)));
    showCommand(found.command);
    showPicked();
  }

  function leave() {
    points.cancel();
    picked.cancel();
    tuner.leave();
  }

  const tools = html("div", { class: "tools" }, labelled("x", menus[0]), labelled("y", menus[1]), randomizing, key);
  const stage = html("div", { class: "stage" }, tools, plot, tuner.element);
  return {
    element: html("div", { class: "split" }, stage, html("div", { class: "panel" }, detail)),
    update: refresh,
    leave,
  };
}
