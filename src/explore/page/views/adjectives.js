// From words to sliders and back. Teaching the words is in labelling.js.

import { Lane, showCommand } from "../api.js";
import { bar, button, facts, fill, html, picture, player } from "../dom.js";
import { get, setting, settings, update } from "../state.js";
import { labelling } from "./labelling.js";

/** @typedef {{adjective: string, value: number, learnt: boolean}} Reading */

/** @returns {import("../state.js").View} */
function wording() {
  const [search, reading, content] = [new Lane("Searching"), new Lane("Describing", 250), new Lane("Sampling", 250)];
  const field = html("input", {
    class: "grow",
    "aria-label": "Description",
    placeholder: "Describe it, as in: very open, not jagged",
    required: true,
  });
  const [frame, sound, fit] = [html("div", { class: "frame" }), html("div"), html("div", { id: "fit" })];
  const [said, readings] = [html("p", { class: "said", id: "description" }), html("div")];
  let asked = "";

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    const found = await search.ask("words", { description: field.value });
    if (!found) return;
    const word = (/** @type {{adjective: string, phrase: string, met: boolean}} */ one) =>
      html("p", {}, `${one.met ? "✓" : "✗"} ${one.adjective}: ${one.phrase}`);
    const warnings = found.warnings.map((/** @type {string} */ text) => html("p", { class: "hint" }, text));
    fill(
      fit,
      html("h2", {}, "Asked for"),
      ...found.answer.words.map(word),
      ...warnings,
      html("code", {}, found.command),
    );
    update({ ...setting(found.answer.params), words: field.value });
  }

  async function describe() {
    const found = await reading.askIfNew("describe", { set: settings() });
    if (!found) return;
    said.textContent = found.model
      ? found.reading.description || "Nothing stands out."
      : "There is no model yet. Label some samples and train.";
    if (!found.model) return;
    const rows = [...found.reading.adjectives].sort((a, b) => a.adjective.localeCompare(b.adjective));
    const row = (/** @type {Reading} */ one) =>
      /** @type {[string, HTMLElement]} */ ([
        one.adjective + (one.learnt ? "" : " (not learnt)"),
        bar(one.value, true),
      ]);
    fill(readings, facts(rows.map(row)), html("p", { class: "hint" }, `Model: ${found.model}. ${found.about}`));
    showCommand(found.command);
  }

  async function show() {
    const found = await content.askIfNew("level", { set: settings(), row: Number(get("row", "0")) });
    if (!found) return;
    fill(frame, picture(found.sample));
    fill(sound, player(found.export));
  }

  const another = button("Another seed", () => update({ row: Number(get("row", "0")) + 1, seed: null }));
  const form = html(
    "form",
    { class: "tools", onsubmit },
    field,
    html("button", { class: "primary" }, "Generate"),
    another,
  );
  const panel = html("div", { class: "panel" }, sound, html("h2", {}, "The sliders say"), said, readings, fit);
  return {
    element: html("div", { class: "split" }, html("div", { class: "stage" }, form, frame), panel),
    update() {
      if (asked !== get("words")) field.value = asked = get("words");
      return Promise.all([describe(), show()]);
    },
    leave: () => [search, reading, content].forEach((lane) => lane.cancel()),
  };
}

/** @returns {import("../state.js").View} */
export function adjectivesView() {
  const modes = [
    { name: "", title: "From words", view: wording() },
    { name: "label", title: "Label and train", view: labelling(() => update({ mode: null })) },
  ].map((mode) => ({ ...mode, tab: button(mode.title, () => update({ mode: mode.name })) }));
  const body = html("div", { class: "body" });
  return {
    element: html(
      "div",
      { class: "stage" },
      html("nav", { "aria-label": "Modes" }, ...modes.map(({ tab }) => tab)),
      body,
    ),
    update() {
      const wanted = modes.find(({ name }) => name === get("mode")) ?? modes[0];
      modes.forEach((mode) => mode.tab.setAttribute("aria-current", String(mode === wanted)));
      if (body.firstChild !== wanted.view.element) {
        modes.forEach(({ view }) => view.leave?.());
        fill(body, wanted.view.element);
      }
      return wanted.view.update();
    },
    leave: () => modes.forEach(({ view }) => view.leave?.()),
  };
}
