// A grid of live samples with their metrics; for a corpus, a page of its levels.

import { Lane, showCommand } from "../api.js";
import { button, facts, fill, html, picture, short, tileKey } from "../dom.js";
import { get, metric, settings, update } from "../state.js";

const COUNT = 12;

/** @param {import("../state.js").About} about @returns {import("../state.js").View} */
export function parametersView(about) {
  const lane = new Lane("Sampling", 250);
  const [grid, means] = [html("div", { class: "samples" }), html("div", { class: "means" })];
  const key = html("div");
  const page = () => Number(get("page", "0"));
  const [back, on] = [-1, 1].map((step) =>
    button(step < 0 ? "Previous" : "More", () => update({ page: page() + step || null })),
  );
  const hint = about.kind === "generator" ? "Move a slider: the names of the parameters that it affects light up." : "";
  const element = html(
    "div",
    {},
    html("div", { class: "tools" }, html("p", { class: "hint" }, hint), back, on),
    grid,
    key,
    means,
  );

  /** @param {import("../dom.js").Sample} sample @param {number} index */
  function card(sample, index) {
    const open = button("", () =>
      update({ view: "level", seed: sample.seed, row: page() * COUNT + index, reference: null }),
    );
    const values = Object.entries(sample.metrics).map(([name, value]) => `${name} ${short(value)}`);
    open.title = (sample.reason ? [sample.reason, ...values] : values).join("\n");
    const caption = [sample.seed === null ? sample.id : metric(about), short(sample.metrics[metric(about)])];
    return fill(open, picture(sample), html("span", {}, ...caption.map((text) => html("span", {}, text))));
  }

  /** @param {import("../dom.js").Sample[]} samples @param {string} name */
  function mean(samples, name) {
    const values = samples.flatMap((sample) => sample.metrics[name] ?? []);
    const note = values.length > 0 && values.length < samples.length ? ` (${values.length} defined)` : "";
    return short(values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : null) + note;
  }

  async function refresh() {
    [back.disabled, on.disabled] = [page() <= 0, (page() + 1) * COUNT >= (about.count ?? Infinity)];
    const found = await lane.askIfNew("samples", {
      set: settings(),
      metric: metric(about),
      page: page(),
      count: COUNT,
    });
    if (!found) return;
    fill(grid, ...found.samples.map(card));
    fill(key, tileKey(found.key));
    const first = grid.querySelector("img");
    first?.addEventListener("load", () =>
      grid.classList.toggle("wide", first.naturalWidth > 2.5 * first.naturalHeight),
    );
    const rows = Object.keys(found.samples[0].metrics).map((name) => facts([[name, mean(found.samples, name)]]));
    fill(means, html("h2", {}, `Means of these ${found.samples.length}`), ...rows);
    showCommand(found.command);
  }

  return { element, update: refresh, leave: () => lane.cancel() };
}
