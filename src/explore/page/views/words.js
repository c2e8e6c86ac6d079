// From words to sliders and back.

import { Lane, showCommand } from "../api.js";
import { bar, button, facts, fill, html, labelled, menu, offerIn, picture, player } from "../dom.js";
import { about, get, setting, settings, step, update } from "../state.js";

/** @typedef {{adjective: string, value: number, learnt: boolean}} Reading */

/** All that an answer of the model rests on. */
const question = () => JSON.stringify([about.version, settings(), get("model")]);

/** @param {Reading[]} readings */
function example(readings) {
  const [first, second] = readings.filter((one) => one.learnt).map((one) => one.adjective);
  if (!first) return "Describe it";
  return `Describe it, as in: very ${first}${second ? `, not ${second}` : ""}`;
}

/** @returns {import("../state.js").View} */
export function wordsView() {
  const field = html("input", { class: "grow", "aria-label": "Description", required: true });
  const frame = html("div", { class: "frame" });
  const sound = html("div");
  const fit = html("div", { id: "fit" });
  const said = html("p", { class: "said", id: "description" });
  const readings = html("div");
  const models = menu([], (name) => update({ model: name }));
  const modelField = labelled("Model", models);
  const search = new Lane("Searching");
  const reading = new Lane("Describing", { patience: 250, shows: [readings] });
  const content = new Lane("Sampling", { patience: 250, shows: [frame] });
  let typed = "";
  let fitIsFor = "";

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const description = field.value;
    const found = await search.ask("words", { description, set: settings(), model: get("model") || null });
    if (!found) return;
    step({ ...setting(found.answer.params), words: description });
    fitIsFor = question();
    const word = (/** @type {{adjective: string, phrase: string, met: boolean}} */ one) =>
      html("p", {}, `${one.met ? "✓" : "✗"} ${one.adjective}: ${one.phrase}`);
    const warnings = found.warnings.map((/** @type {string} */ text) => html("p", { class: "note" }, text));
    const command = html("code", {}, found.command);
    fill(fit, html("h2", {}, "Asked for"), ...found.answer.words.map(word), ...warnings, command);
  }

  async function describe() {
    const found = await reading.askIfNew("describe", { set: settings(), model: get("model") || null });
    if (!found) return;
    modelField.hidden = !found.model;
    if (!found.model) {
      said.textContent = "There is no model yet. Label some samples and train.";
      field.placeholder = example([]);
      showCommand("");
      return fill(readings);
    }
    said.textContent = found.reading.description || "Nothing stands out.";
    offerIn(models, found.models, found.chosen);
    field.placeholder = example(found.reading.adjectives);
    const sorted = [...found.reading.adjectives].sort((a, b) => a.adjective.localeCompare(b.adjective));
    /** @type {[string, HTMLElement][]} */
    const rows = sorted.map((one) => [one.adjective + (one.learnt ? "" : " (not learnt)"), bar(one.value, true)]);
    showCommand(found.command);
    return fill(readings, facts(rows), html("p", { class: "hint" }, found.about));
  }

  async function show() {
    const found = await content.askIfNew("level", { set: settings(), row: Number(get("row", "0")) });
    if (!found) return;
    if (found.sample.status !== "ok") return content.fail(found.failure);
    fill(frame, picture(found.sample));
    fill(sound, player(found.export));
  }

  const another = button("Another seed", () => update({ row: Number(get("row", "0")) + 1, seed: null }));
  const generate = html("button", { class: "primary" }, "Generate");
  const form = html("form", { class: "tools", onsubmit }, field, generate, another);
  const panel = html(
    "div",
    { class: "panel" },
    modelField,
    sound,
    fit,
    html("h2", {}, "The sliders say"),
    said,
    readings,
  );
  return {
    element: html("div", { class: "split" }, html("div", { class: "stage" }, form, frame), panel),
    update() {
      if (typed !== get("words")) field.value = typed = get("words");
      if (fitIsFor !== question()) fill(fit);
      return Promise.all([describe(), show()]);
    },
    leave: () => [search, reading, content].forEach((lane) => lane.cancel()),
  };
}
