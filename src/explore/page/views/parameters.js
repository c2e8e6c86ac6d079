// A grid of live samples with their metrics; for a corpus, a page of its levels.

import { Lane, showCommand } from "../api.js";
import { button, checkbox, facts, fill, html, labelled, picture, short, tileKey } from "../dom.js";
import { report } from "../notices.js";
import { about, get, metric, settings, step, update } from "../state.js";

const COUNT = 12;

/** @typedef {import("../dom.js").Sample} Sample */

/** What is wrong with a level by its game, if anything. @param {Sample} sample */
function flaw({ metrics }) {
  if (metrics.playable === 0) return "cannot be won";
  return metrics.softlock === 1 ? "soft lock" : null;
}

/** @param {Sample[]} samples @param {string} name */
function mean(samples, name) {
  const values = samples.flatMap((sample) => sample.metrics[name] ?? []);
  const note = values.length > 0 && values.length < samples.length ? ` (${values.length} defined)` : "";
  return short(values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : null) + note;
}

/** @returns {import("../state.js").View} */
export function parametersView() {
  const grid = html("div", { class: "samples" });
  const means = html("div", { class: "means" });
  const key = html("div");
  const output = html("div", {}, means, grid, key);
  const lane = new Lane("Sampling", { patience: 250, shows: [output] });
  const page = () => Number(get("page", "0"));
  const back = button("Previous", () => update({ page: page() - 1 || null }));
  const on = button("More", () => update({ page: page() + 1 }));
  const large = checkbox((isOn) => update({ large: isOn ? 1 : null }));
  const heading = html("h2");
  const hint = html("p", { class: "hint" });
  const tools = html("div", { class: "tools" }, heading, hint, labelled("large", large), back, on);

  /** @param {Sample} sample @param {number} row @param {string} shown */
  function card(sample, row, shown) {
    const open = button("", () => step({ view: "level", seed: sample.seed, row, reference: null }));
    const values = Object.entries(sample.metrics).map(([name, value]) => `${name} ${short(value)}`);
    open.title = (sample.reason ? [sample.reason, ...values] : values).join("\n");
    open.classList.toggle("lost", sample.metrics.playable === 0);
    const name = String(sample.seed ?? sample.id);
    const caption = html("span", {}, html("span", {}, name), html("span", {}, short(sample.metrics[shown])));
    return fill(open, picture(sample), flaw(sample) && html("mark", {}, flaw(sample)), caption);
  }

  async function refresh() {
    back.disabled = page() <= 0;
    on.disabled = (page() + 1) * COUNT >= (about.count ?? Infinity);
    large.checked = grid.classList.toggle("large", Boolean(get("large")));
    const request = { set: settings(), metric: metric(), page: page(), count: COUNT };
    const found = await lane.askIfNew("samples", request);
    if (!found) return;
    /** @type {Sample[]} */
    const samples = found.samples;
    const failed = samples.filter((sample) => sample.status !== "ok").length;
    if (failed === samples.length) return lane.fail(`All ${failed} samples failed. ${found.failure}`);
    if (failed > 0) report(lane, { label: `${failed} of ${samples.length} failed`, message: found.failure });

    fill(grid, ...samples.map((sample, index) => card(sample, request.page * COUNT + index, request.metric)));
    fill(key, tileKey(found.key));
    const first = grid.querySelector("img");
    first?.addEventListener("load", () =>
      grid.classList.toggle("wide", first.naturalWidth > 2.5 * first.naturalHeight),
    );
    fill(means, ...Object.keys(samples[0].metrics).map((name) => facts([[name, mean(samples, name)]])));
    heading.textContent = `Means of these ${samples.length}`;
    const advice =
      about.kind === "generator" ? " Move a slider: the names of the parameters that it affects light up." : "";
    hint.textContent = `Under each: its ${samples[0].seed === null ? "id" : "seed"} and ${request.metric}.${advice}`;
    showCommand(found.command);
  }

  return { element: html("div", {}, tools, output), update: refresh, leave: () => lane.cancel() };
}
